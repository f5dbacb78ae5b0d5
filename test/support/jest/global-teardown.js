export default async function stopSharedPostgres() {
  await globalThis.sharedPostgres?.stop();
}
