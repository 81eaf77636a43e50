import ssh2 from "ssh2";
import type { KeyPair } from "./pairing.ts";

export function makeKeyPair(): KeyPair {
  return ssh2.utils.generateKeyPairSync("ed25519");
}

/** The type and the base64 body of a public key, without its comment. */
export function bareKey(publicKey: string): string {
  return publicKey.trim().split(/\s+/).slice(0, 2).join(" ");
}

/** Whether `blob`, a key as the SSH protocol carries it, is `publicKey`. */
export function isKey(blob: Buffer, publicKey: string): boolean {
  return bareKey(publicKey).endsWith(` ${blob.toString("base64")}`);
}
