import { expect, test } from "vitest";
import { maskAddress } from "./secretWords.ts";

test.each([
  ["https://me:word@a.example/x?q=b@c", "https://a.example/x?q=b@c"],
  ["/in?user%5Bpassword%5D=a+b&next=/home", "/in?user%5Bpassword%5D=[hidden]&next=/home"],
  ["/in?next=/pay?cvv2=123#otp=4", "/in?next=/pay?cvv2=[hidden]#otp=[hidden]"],
  ["/pay?n=4242%204242%204242%204242", "/pay?n=[card number]"],
  ["/find?q=password&shipping=1&pin=", "/find?q=password&shipping=1&pin="],
])("%s is shown as %s", (address, shown) => {
  expect(maskAddress(address)).toBe(shown);
});
