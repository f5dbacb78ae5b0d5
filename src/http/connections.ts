import type { Socket } from "node:net";
import { isKey, type Caller } from "../domain/caller.ts";

/**
 * Bounds the open connections. Who is behind a new one is not known until it sends a request, so
 * to refuse it at the limit would let anyone lock API keys out. An old one makes room instead: the
 * oldest of whoever holds the most, and never one that has carried a key.
 */
export interface Connections {
  open: ReadonlySet<Socket>;
  add(socket: Socket): void;
  /** Notes who is using the connection. It stays with its first user, until it carries a key. */
  identify(socket: Socket, caller: Caller): void;
  /** Closes those that have sent nothing since the last call. */
  closeIdle(): void;
}

export function createConnections(capacity: number): Connections {
  const open = new Set<Socket>();
  const bytesAtLastCheck = new WeakMap<Socket, number>();
  const anonymous = new Set<Socket>();
  const userOf = new Map<Socket, string>();
  const byUser = new Map<string, Set<Socket>>();

  function disown(socket: Socket): void {
    anonymous.delete(socket);
    const user = userOf.get(socket);
    if (user === undefined) return;
    userOf.delete(socket);
    const sockets = byUser.get(user);
    sockets?.delete(socket);
    if (sockets?.size === 0) byUser.delete(user);
  }

  function forget(socket: Socket): void {
    open.delete(socket);
    disown(socket);
  }

  function evict(): void {
    // New connections are anonymous, and need some room in which to send their first request.
    let largest = anonymous.size > capacity / 16 ? anonymous : undefined;
    for (const sockets of byUser.values()) {
      if (sockets.size > (largest?.size ?? 0)) largest = sockets;
    }
    const [oldest] = largest ?? anonymous;
    if (oldest) forget(oldest.destroy());
  }

  return {
    open,
    add(socket) {
      open.add(socket);
      anonymous.add(socket);
      socket.once("close", () => forget(socket));
      if (open.size > capacity) evict();
    },
    identify(socket, caller) {
      if (isKey(caller)) return disown(socket);
      if (caller.role !== "user" || !anonymous.delete(socket)) return;
      userOf.set(socket, caller.userId);
      byUser.set(caller.userId, (byUser.get(caller.userId) ?? new Set()).add(socket));
    },
    closeIdle() {
      for (const socket of open) {
        if (bytesAtLastCheck.get(socket) === socket.bytesRead) socket.destroy();
        bytesAtLastCheck.set(socket, socket.bytesRead);
      }
    },
  };
}
