// The closed word lists behind the claim checker, in English and Chinese.
import { stemmer } from 'stemmer';

const stems = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/).map((word) => stemmer(word)));

export const NEGATORS: ReadonlySet<string> = new Set(
  'not no never none nothing neither nor cannot without unable 不 未 没有 没 无法 无 非 勿'.split(' '),
);

/** States that say something is absent, off or wrong. */
export const BAD_STATES: ReadonlySet<string> = new Set(
  `missing absent lack lacks lacking lacked fail fails failed failing failure failures error errors denied denies
   refused refuses rejected rejects blocked forbidden disabled off closed down stopped dead crashed broken invalid
   unavailable unreachable uninstalled unsupported unauthorized unauthenticated unsuccessful unhealthy unset unknown
   undefined unsafe insecure unencrypted unverified unused inactive offline expired false removed deleted empty
   timeout timed reverted killed aborted skipped vulnerable enoent eacces econnrefused
   缺少 缺失 失败 错误 报错 拒绝 禁止 禁用 停用 关闭 停止 崩溃 损坏 过期 超时 删除 卸载 离线 异常 为空 跳过`.split(
    /\s+/,
  ),
);

/** States that say something is there, on or right. */
export const GOOD_STATES: ReadonlySet<string> = new Set(
  `installed present exist exists found available pass passes passed passing succeed succeeds succeeded success
   successful successfully ok enabled open running works working worked valid reachable supported allowed accepted
   granted healthy active online true created completed finished ready listening safe secure encrypted verified fixed
   安装 存在 找到 可用 通过 成功 启用 开启 开放 打开 运行 正常 有效 允许 完成 在线 支持 安全`.split(/\s+/),
);

/** Words that make a statement a wish, a condition or a guess. */
export const HEDGES: ReadonlySet<string> = new Set(
  `if whether unless may might maybe perhaps possibly probably should would must will please try trying attempting ensure todo expected
   如果 是否 可能 也许 应该 请 尝试 计划 将于 将会 即将`.split(/\s+/),
);

const OPPOSITE_WORDS = [
  [
    'increase rise rose grew more above higher larger greater over exceed 增加 上升 高于 大于 超过',
    'decrease fall fell drop shrank less fewer below lower smaller under 减少 下降 低于 小于',
  ],
  ['before earlier older 之前', 'after later newer 之后'],
  ['public 公开', 'private 私有'],
  ['all every 全部 所有', 'some 部分'],
  ['first 第一', 'last 最后'],
  ['upgrade 升级', 'downgrade 降级'],
  ['inbound incoming', 'outbound outgoing'],
  ['maximum max 最大', 'minimum min 最小'],
  ['required mandatory 必须', 'optional 可选'],
];
export const OPPOSITES: readonly (readonly ReadonlySet<string>[])[] = OPPOSITE_WORDS.map((pair) => pair.map(stems));

export const NUMBER_WORDS: ReadonlyMap<string, string> = new Map(
  'zero one two three four five six seven eight nine ten eleven twelve'
    .split(' ')
    .map((word, value) => [word, String(value)]),
);

/** Words that carry no claim of their own. */
export const FUNCTION_WORDS: ReadonlySet<string> = stems(
  `a an the is are was were be been being am has have had do does did of in on at to for from by with as into onto it
   its this that these those there here i we you they he she their our your his her and or but so than then also
   which who what when where while because since yet still just only very can could any each both such via per about
   的 了 是 在 有 和 与 及 已 已经 被 把 为 于 上 中 里 下 个 这 该 此 其 也 都 就 而 并 且 但 但是 我 我们 它 到 从 对 共 着 过 得 地 次 条 项`,
);

/** Ordinary words of a report. A paraphrase may bring these in; any other word that its source lacks may be a name. */
export const PLAIN_WORDS: ReadonlySet<string> = stems(
  `according account address agent answer appear application argument attempt become begin belong bind bound branch
   build built call case cause certificate change check code come command config configuration configure connect connection contain
   content count current data database declare default define dependency depend detect directory end entry environment
   equal exit field file find folder function get give gave given go got happen hold held host include indicate inside
   instance item keep kept know level library limit line list listen live load locate log login look machine made make mean
   message method mode module name need new now number occur one other out output own package page part path place
   point port present problem process program project put query ran read receive record remain reply report repository
   request require respond response result return run said say search see seem seen send sent serve server service set
   setting show shown size sit start state status step store suite system take taken test text thing time took tool
   total type up use user value variable version way within write written wrote
   系统 命令 工具 文件 目录 路径 版本 端口 服务 服务器 主机 机器 环境 程序 进程 测试 用例 结果 输出 日志 显示 表明 返回 包含 包括
   位于 使用 配置 设置 当前 目前 监听 连接 请求 响应 状态 函数 定义 代码 行 项目 依赖 数据 数据库 用户 执行 发现 总共 一共 数量 可以 能 需要 出现 发生 本 本机`,
);

/** Endings of English verbs, adverbs and abstract nouns, which names seldom have. */
export const PLAIN_ENDING: RegExp = /^[a-z]{3,}(?:ed|ing|ly|[st]ions?|ments?|[ai]ble|ness|ful|ive|ous|ity|[ae]nce)$/;
