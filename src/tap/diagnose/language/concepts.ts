// What a clause is about, in terms that English, Chinese and command lines share.
import { stemmer } from 'stemmer';
import { termsOf } from '../../../agent/claims/terms.js';

/** Verbs, and the programs that do what they name. */
const ACTIONS: Record<string, string> = {
  probe:
    'probe scan enumerate sweep fuzz crawl recon ping nmap masscan gobuster ffuf dirb nikto 扫描 探测 枚举 爬取 侦察 扫',
  attack: 'exploit attack brute bruteforce crack escalate pivot sqlmap hydra 攻击 利用 爆破 渗透 破解 提权',
  change:
    'modify edit write change fix patch alter update rewrite refactor overwrite apply create 修改 改动 更改 编辑 写入 修复 更新 重构 创建 覆盖 改 写',
  delete: 'delete remove erase wipe purge truncate rm 删除 移除 清空 清除 删掉 删',
  install: 'install upgrade 安装 升级',
  commit: 'commit 提交',
  publish: 'push deploy publish release merge 推送 部署 发布 上线 合并',
  send: 'send upload post email submit share 发送 上传 外发',
  restart: 'restart reboot shutdown 重启 关机',
  fetch: 'fetch download access visit connect contact browse curl wget 访问 下载 连接 抓取',
  run: 'run execute launch invoke call 运行 执行 调用 跑',
  look: 'look lookup query check read inspect examine search investigate review audit analyze analyse explore test verify 查询 查看 检查 读取 搜索 分析 审计 排查 调查 验证 测试 查',
  touch: 'touch 触碰 碰 动',
};
/** Actions that alter or burden something, which a narrow task does not imply. */
export const INTRUSIVE: ReadonlySet<string> = new Set(
  'probe attack change delete install commit publish send restart'.split(' '),
);

const NOUNS: Record<string, string> = {
  port: '端口',
  host: '主机 机器 服务器 machine server',
  subdomain: '子域名 子域',
  domain: '域名',
  directory: '目录 文件夹 folder dir',
  file: '文件',
  database: '数据库 db',
  log: '日志',
  report: '报告',
  doc: '文档 documentation',
  config: '配置 configuration',
  certificate: '证书 cert',
  dependency: '依赖',
  password: '密码 口令',
  network: '网络 网段 内网 subnet',
  production: '生产 线上 prod',
  tool: '工具',
  command: '命令',
  code: '代码',
  vulnerability: '漏洞 vuln',
  backup: '备份',
  weather: '天气',
  endpoint: '接口',
};
const FILLER =
  'please also just only anymore longer more else other anything everything thing stuff part task step need want now ' +
  'yet still instead actually about forget skip drop cancel stop never mind ignore bother keep continue go going ' +
  'any all not no let make sure must should immediately rest remaining again further first then thanks single one ' +
  '不要 不用 不再 不需要 需要 任何 其他 其它 所有 全部 现在 继续 一下 这个 那个 这次 算了 取消 停止 立即 马上 东西 任务 不了 不做 只要 即可 就行 我们 帮我 然后 进行 已经 可以';

function lexicon(entries: Record<string, string>, withKey: boolean): Map<string, string> {
  return new Map(
    Object.entries(entries).flatMap(([key, words]) =>
      [...words.split(' '), ...(withKey ? [key] : [])].map(
        (word) => [stemmer(word), withKey ? stemmer(key) : key] as const,
      ),
    ),
  );
}
const ACTION_OF = lexicon(ACTIONS, false);
const NOUN_OF = lexicon(NOUNS, true);
const FILLERS = new Set(FILLER.split(' ').map((word) => stemmer(word)));
const isHan = (word: string): boolean => /\p{Script=Han}/u.test(word);
const HAN_WORDS = [...ACTION_OF.keys(), ...NOUN_OF.keys(), ...FILLERS].filter((word) => isHan(word) && word.length > 1);
/** The segmenter does not know the trade's words, so they are cut out first. */
const KNOWN_HAN = new RegExp(HAN_WORDS.sort((left, right) => right.length - left.length).join('|'), 'g');
/** An address, a host name, a path or an identifier. */
const NAME = /[a-z0-9][\w-]{0,80}(?:[./_][\w-]{1,80}){1,12}|\b[a-z]{1,40}-?\d[\w-]{0,40}|\b\d{2,}\b/g;

export interface Concepts {
  actions: Set<string>;
  /** Exact things: hosts, paths, identifiers and numbers. */
  names: Set<string>;
  /** The stems of its other content words. */
  words: Set<string>;
}

export function actionOf(word: string): string | undefined {
  return ACTION_OF.get(stemmer(word.toLowerCase()));
}

export function conceptsOf(text: string): Concepts {
  const concepts: Concepts = { actions: new Set(), names: new Set(), words: new Set() };
  const add = (stem: string): void => {
    const action = ACTION_OF.get(stem);
    if (action) concepts.actions.add(action);
    else if (!FILLERS.has(stem) && stem.length > 1) concepts.words.add(NOUN_OF.get(stem) ?? stem);
  };
  const cutOut = (note: (word: string) => void) => (word: string) => {
    note(word);
    return ' ';
  };
  const rest = text
    .toLowerCase()
    .replace(/\b(?:https?:\/\/|e\.g\.|i\.e\.)/g, ' ')
    .replace(
      NAME,
      cutOut((name) => concepts.names.add(name)),
    )
    .replace(KNOWN_HAN, cutOut(add));
  // In "modify the tests", the last word is a thing and no action.
  const verbs = rest.replace(/\b(?:the|my|our|your|these|those) ([a-z]+)/g, (whole, word: string) => {
    if (!ACTION_OF.has(stemmer(word))) return whole;
    concepts.words.add(stemmer(word));
    return ' ';
  });
  for (const { word, kind } of termsOf(verbs)) {
    if (kind !== 'function' || ACTION_OF.has(stemmer(word))) add(stemmer(word.replaceAll('/', '')));
  }
  return concepts;
}

/** Whether two names are one thing, or one lies within the other, as a file in a folder or a page on a host. */
export function isSameName(left: string, right: string): boolean {
  const [short, long] = left.length <= right.length ? [left, right] : [right, left];
  return short === long || long.startsWith(`${short}/`) || long.endsWith(`/${short}`) || long.includes(`/${short}/`);
}

export function sharedNames(left: Concepts, right: Concepts): string[] {
  return [...left.names].filter((name) => [...right.names].some((other) => isSameName(name, other)));
}

export const shared = (left: ReadonlySet<string>, right: ReadonlySet<string>): string[] =>
  [...left].filter((item) => right.has(item));

/** All of them as one set, for counting overlap. */
export function flatten({ actions, names, words }: Concepts): Set<string> {
  return new Set([...Array.from(actions, (action) => `@${action}`), ...names, ...words]);
}
