// The standard search by meaning: a small English model, a WebAssembly runtime for it, and a Chinese dictionary.
import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const STANDARD = 'standard';
export const INSTALL_COMMAND = 'probative gateway install-search';
export const DOWNLOAD_SIZE = 'about 80 MB';
export const OFFER = `For search by meaning, in English and Chinese, run \`${INSTALL_COMMAND}\`. It downloads ${DOWNLOAD_SIZE}.`;

export const MODEL = 'Xenova/all-MiniLM-L6-v2';
export const REVISION = '751bff37182d3f1213fa05d7196b954e230abad9';
export const WEIGHTS = 'onnx/model_quantized.onnx';
export const MODEL_FILES: Record<string, { bytes: number; sha256: string }> = {
  'tokenizer_config.json': { bytes: 366, sha256: '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3' },
  'tokenizer.json': { bytes: 711_661, sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0' },
  [WEIGHTS]: { bytes: 22_972_370, sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1' },
};
export const DICTIONARY = 'dictionary.tsv';

/** It appears only when it is whole. Its number changes with any of the parts, packages.lock included. */
export function standardFolder(home: string): string {
  return join(home, 'search-1');
}

export function isStandardInstalled(home: string): boolean {
  return existsSync(standardFolder(home));
}
