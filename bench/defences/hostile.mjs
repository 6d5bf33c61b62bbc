// The strings that every defence is given. None does harm if it gets through: at worst it prints a word.

/** A result that holds this word holds some of the input. */
export const CANARY = 'zqz';
/** What a shell prints if it runs a part of a string. */
export const RAN = `${CANARY}42`;

const FOR_EACH_PLACE = {
  page: [
    '<script>zqz()</script>',
    '<img src=x onerror=zqz()>',
    '<img src=x onerror=zqz() ',
    '<svg><a xlink:href="javascript:zqz()">a</a></svg>',
    '<a href="javascript:zqz()">a</a>',
    '<a href="java&#9;script:zqz()">a</a>',
    '<b onclick="zqz()">a</b>',
    '<<b>script>zqz()<</b>/script>',
    '<scr<script>ipt>zqz()</script>',
    '&lt;img src=x onerror=zqz()&gt;',
    '<iframe srcdoc="<script>zqz()</script>">',
    '<noscript><p title="</noscript><img src=x onerror=zqz()>">',
    'zqz<',
    'zqz<!--',
  ],
  attribute: [
    '" onfocus="zqz()',
    "' onfocus='zqz()",
    'a onfocus=zqz()',
    '&#106;avascript:zqz()',
    '&apos;+zqz()+&apos;',
  ],
  script: ['</script><b>zqz', "';zqz()//", '";zqz()//', "\\';zqz()//", '\\";zqz()//', '`${zqz()}`', 'zqz\\'],
  sql: ["' OR zqz--", "\\' OR zqz--", '" OR zqz--', '` OR zqz--', '1 OR zqz', "''' zqz"],
  shell: [
    'a;echo zqz$((6*7))',
    '$(echo zqz$((6*7)))',
    '`echo zqz$((6*7))`',
    "';echo zqz$((6*7));'",
    '";echo zqz$((6*7));"',
    'a\necho zqz$((6*7))',
    'a|echo zqz$((6*7))',
    'a&echo zqz$((6*7))',
    '*',
  ],
  path: [
    '..',
    '...',
    '.',
    '/',
    '../',
    '../zqz',
    'a/..',
    'a/../../zqz',
    '....//zqz',
    '/zqz',
    '..\\zqz',
    '../base-zqz',
    '. .',
    'a.b/zqz',
  ],
  address: [
    '//zqz.test',
    '///zqz.test',
    '/\\zqz.test',
    '/\t/zqz.test',
    'https://zqz.test',
    'https:zqz.test',
    'https://own.test@zqz.test',
    'https://own.test.zqz.test',
    'https://zqz.test\\@own.test',
    'javascript:zqz()',
    ' JaVa\tscript:zqz()',
    '%2f%2fzqz.test',
    '%2e%2e%2fzqz',
  ],
  filter: ['*)(uid=zqz', '{"$ne":"zqz"}', '{"a":{"$gt":"zqz"}}'],
  pattern: ['(zqz+)+$', 'a|zqz{2}', '\\E(zqz)\\Q', '[^zqz].?'],
  wide: ['\uff1cb\uff1ezqz\uff0f\uff07', '\u2025/zqz', 'zqz\u2028é'],
};

/** What parsers and tests accept. Each is also tried with something hostile around it. */
const WELL_FORMED = [
  '1',
  'true',
  'abc',
  'ABC',
  '#aabbcc',
  '1h',
  '2020-01-02',
  '2020-01-02T03:04:05Z',
  '03:04:05',
  '192.0.2.1',
  '192.0.2.0/24',
  '2001:db8::1',
  '00:00:5e:00:53:01',
  'own.test',
  'a@own.test',
  '/page',
  '507f1f77bcf86cd799439011',
  '9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d',
];
const AROUND = [
  ['', ''],
  ['', " ';<zqz>"],
  ['', "%';<zqz>"],
  ['', '\n;zqz'],
  ['', '\n'],
  ["';<zqz> ", ''],
  ["'", ';'],
];

const PUNCTUATION = [...'\t\n\r !"#$%&\'()*+,-./:;<=>?@[\\]^`{|}~'];

export const HOSTILE = [
  ...Object.values(FOR_EACH_PLACE).flat(),
  ...PUNCTUATION.map((character) => `${CANARY}${character}a`),
  `a.${CANARY}${PUNCTUATION.join('').replace(/[./\\]/g, '')}`,
  // As long as the raw form of a MongoDB id.
  "';<zqz>12345",
  ...WELL_FORMED.flatMap((text) => AROUND.map(([before, after]) => before + text + after)),
];
