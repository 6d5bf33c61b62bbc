/** In the audited folder. */
export const TAUGHT_FILE = 'probative-rules.yaml';
