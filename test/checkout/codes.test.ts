import { beforeAll, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { newClaim } from "./shop.ts";

const app = useApp({ env: { COUPOND_WRONG_CODES_PER_MINUTE: "3" } });
let coupon, claim;

beforeAll(async () => {
  claim = await newClaim(app, { code: "KITE-7" });
  coupon = claim.coupon;
  await app.sql("UPDATE claims SET code = '01AB10CD2345' WHERE id = $1", [claim.id]);
});

const fullWidth = (code) =>
  code.replace(/./g, (c) => String.fromCharCode(c.charCodeAt(0) + 0xfee0));

test.each([
  ["in lower case", (code) => code.toLowerCase()],
  ["inside spaces and a newline", (code) => `  ${code} \n`],
  ["from a spreadsheet cell", (code) => `${code}\t\r\n`],
  ["with a byte-order mark", (code) => `\ufeff${code}`],
  ["with no-break spaces", (code) => `\u00a0${code}\u202f`],
  ["spaced out", (code) => [...code].join(" ")],
  ["with zero-width spaces", (code) => [...code].join("\u200b")],
  ["with a soft hyphen", (code) => code.replace(/^../, "$&\u00ad")],
  ["inside direction marks", (code) => `\u202a${code}\u202c\u200f`],
  ["with a variation selector", (code) => `${code}\ufe0f`],
  ["with an en dash", (code) => code.replace("-", "–")],
  ["with a non-breaking hyphen", (code) => code.replace("-", "\u2011")],
  ["with a minus sign", (code) => code.replace("-", "−")],
  ["in full-width characters", fullWidth],
  ["on a Japanese keyboard", (code) => fullWidth(code).replace("－", "ー")],
  ["on a Turkish keyboard", (code) => code.toLowerCase().toLocaleUpperCase("tr")],
  ["inside quotes", (code) => `"${code}"`],
  ["inside curly quotes, ending a sentence", (code) => `“${code}”.`],
  ["inside backticks", (code) => `\`${code}\``],
])("a code is found %s", async (_, mangle) => {
  expect((await app.service.couponByCode({ code: mangle("KITE-7") }))?.id).toBe(coupon.id);
  expect((await app.service.claimByCode({ code: mangle("0IAB-10CD2345") }))?.id).toBe(claim.id);
});

test.each(["01AB10CD2345", "01ab-10cd-2345", "OIAB LOCD 2345", "olab-iocd-2345"])(
  "a claim code is found as %s",
  async (code) => expect((await app.service.claimByCode({ code })).id).toBe(claim.id),
);

test.each(
  [
    "%",
    "KITE%",
    "KITE_7",
    "KITE7",
    "K1TE-7",
    "KITE-",
    "KITE-77",
    "KITE-7%",
    "KITÉ-7",
    "KITE-7.5",
  ].concat(["", " ", "KITE-7\0", "\ud800", "' OR ''='", "01AB10CD234", "01AB10CD234_"]),
)("%j finds nothing", async (code) => {
  expect(await app.service.couponByCode({ code })).toBeNull();
  expect(await app.service.claimByCode({ code })).toBeNull();
});

test.each(["kite-7", " Kite–7\n", fullWidth("KITE-7")])(
  "creating %j is CODE_TAKEN",
  async (code) => {
    const input = { name: "Twin", code, quantity: 1, discount: { percentOff: 5 } };
    expect((await app.admin.createCoupon({ input })).code).toBe("CODE_TAKEN");
  },
);

test("a changed code finds the coupon, and the old one no longer does", async () => {
  const { id } = await app.newCoupon({ code: "Before" });
  await app.admin.updateCoupon({ id, match: "ANY", patch: { code: "After" } });
  expect(await app.service.couponByCode({ code: "AFTER" })).toMatchObject({ id, code: "After" });
  expect(await app.service.couponByCode({ code: "Before" })).toBeNull();
});

test("claim codes are twelve characters that use all of Crockford's alphabet", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 200, perUserLimit: null });
  const claims = Array(200).fill({ couponId, userId: "ann" });
  const codes = (await app.service.claimCoupons({ claims })).map(({ claim }) => claim.code);
  expect(new Set(codes.map((code) => code.length))).toEqual(new Set([12]));
  expect([...new Set(codes.join(""))].sort().join("")).toBe("0123456789ABCDEFGHJKMNPQRSTVWXYZ");
});

test.each(["couponByCode", "claimByCode"])(
  "each wrong alias of %s counts as a guess",
  async (field) => {
    const user = app.user(`guesses-${field}`);
    const aliases = [1, 2, 3, 4, 5].map((n) => `a${n}: ${field}(code: "00000000000${n}") { id }`);
    const { errors } = await user.post(`{ ${aliases.join(" ")} }`);
    expect(errors.map(({ extensions }) => extensions.code)).toContain("RATE_LIMITED");
    await expect(user.couponByCode({ code: "KITE-7" })).rejects.toMatchObject({
      code: "RATE_LIMITED",
    });
  },
);

test("right codes do not count as guesses", async () => {
  for (let n = 0; n < 5; n++) {
    expect((await app.user("careful").couponByCode({ code: "kite-7" })).id).toBe(coupon.id);
  }
});
