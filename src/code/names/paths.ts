// What a file is for, from its path. A weak setting in a test, a sample or a translation protects nothing.

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__|mocks?|e2e|cypress|fixtures?|test(?:data|utils?|helpers?|support)|test[-_]\w+|\w+[-_.]tests?|testing|src\/it|\.github|\.circleci)\//i;
const TEST_FILE =
  /(?:^|\/)(?:test_[^/]*|tests?\.\w+|conftest\.py|[^/]*[._-](?:tests?|spec|stories|cy)\.\w+|[^/]*[a-z](?:Tests?|IT)\.(?:java|cs|php|kt)|phpunit[^/]*|\.travis\.yml|\.gitlab-ci\.yml)$/;
const SAMPLE_FOLDER = /(?:^|\/)(?:examples?|samples?|docs?|documentation)\//i;
/** In these trees a folder is a package's name, and `com/example` is no sample. */
const PACKAGE_TREE = /(?:^|\/)(?:java|kotlin|scala|com|org)\//;
const SAMPLE_FILE = /[._-](?:example|sample|template|tmpl|dist)(?:\.\w+)?$/i;
const TRANSLATION =
  /(?:^|\/)(?:locales?|i18n|l10n|intl|langs?|languages|translations?)\/|(?:^|[/._])(?:[a-z]{2}[-_][A-Z]{2}|zh[-_]Han[st]|(?<=messages\/)[a-z]{2})\.(?:json|ya?ml|[jt]s|php|properties|toml|ini)$|(?:^|\/)messages[^/]*\.properties$|\.(?:po|pot|xlf|resx)$/i;
const PROSE = /\.(?:md|mdx|markdown|rst|txt|adoc)$/i;
const SETTINGS =
  /(?:^|\/)(?:\.env[^/]*|[^/]*\.env|(?:Docker|Container)file[^/]*|\.npmrc|\.pypirc|credentials)$|\.(?:ya?ml|properties|ini|cfg|cnf|conf|toml|sh|bash)(?:\.(?:example|sample|template|dist))?$/i;
const LOCAL_SET_UP =
  /(?:^|\/)(?:\.devcontainer|\.?dev-?tools|\.vscode|contrib|demos?|seeds?|seeders?|factories|bench\w*|playground|postman|bruno)\/|(?:^|\/)(?:(?:docker-)?compose[^/]*\.ya?ml|Makefile|Vagrantfile|\.?mise\.toml|\.envrc|devbox\.json|Taskfile\.ya?ml|justfile|seeds?\.\w+)$|(?:^|\/)(?:scripts?|docker|hack|tools)\/.*\.(?:sh|bash|env)$|\.(?:bru|http|rest)$/i;
const TOOLING =
  /^(?:scripts?|tools?|extras?|hack|contrib|\.?dev-?tools)\/|(?:^|\/)(?:demos?|seeds?|seeders?|factories|benchmarks?)\/|(?:^|[/._-])(?:health_?check|fake|demo_?data|seeds?)\.\w+$/i;
const DEVELOPMENT = /(?:^|[/._-])(?:dev|development|local|debug|test|testing|ci)(?:[/._-]|$)/i;

/** Whether the file is part of what gets deployed. */
export function isProductFile(path: string): boolean {
  if (TEST_FOLDER.test(path) || TEST_FILE.test(path) || SAMPLE_FILE.test(path)) return false;
  return !TRANSLATION.test(path) && !(SAMPLE_FOLDER.test(path) && !PACKAGE_TREE.test(path));
}

/** Scripts that are served to browsers as they are. They say nothing of the server's defences. */
export function isAsset(path: string): boolean {
  return /(?:^|\/)(?:static|public|assets|wwwroot|webapp)\/.*\.[cm]?js$/.test(path);
}

export function isProse(path: string): boolean {
  return PROSE.test(path);
}

/** A file of names and values, where a value needs no quotes. */
export function isSettingsFile(path: string): boolean {
  return SETTINGS.test(path);
}

/** Files with which a developer, or someone who tries the project, starts it on their own machine. */
export function isLocalSetUp(path: string): boolean {
  return LOCAL_SET_UP.test(path) && !/prod/i.test(path);
}

/** Programs beside the product, which whoever runs them gives their input. */
export function isTooling(path: string): boolean {
  return TOOLING.test(path);
}

/** Whether a path or a class's name says that its settings are for a developer's machine. */
export function isForDevelopment(name: string): boolean {
  return DEVELOPMENT.test(name.replace(/([a-z])([A-Z])/g, '$1_$2'));
}
