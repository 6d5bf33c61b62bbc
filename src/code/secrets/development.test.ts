import { expect, test } from 'vitest';
import { analyse } from '../../../test/support/engine.js';

/** Each `§` is another secret. A line that ends in `low` or `high` must be reported so, and no other. */
const CASES: Record<string, Record<string, string>> = {
  'a class, a function and a section for development are low': {
    'conf.py': `class DevelopmentConfig:
    SECRET_KEY = "§" # low
class ProductionConfig(DevelopmentConfig):
    SECRET_KEY = os.environ.get("SECRET_KEY") or "§" # high
def seed_demo_users():
    return dict(user="demo", password="§") # low
def test_connection():
    return connect(password="§") # high
class LocalStrategy:
    JWT_SECRET = "§" # high`,
    'database.yml': 'development:\n  password: § # low\nproduction:\n  password: § # high',
    'app.ini': '[test]\npassword = "§" # low\n[live]\npassword = "§" # high',
    'users.yml': 'users:\n  test:\n    password: § # high',
    'knexfile.js': `module.exports = {
  development: { password: '§' }, // low
  production: { password: '§' }, // high
};`,
  },
  'what production falls back to is high, also from a development file': {
    'config/dev.py': 'SECRET_KEY = "§" # high\nJWT_SECRET = "§" # low',
    'config/production.py': 'from .dev import SECRET_KEY as D\nSECRET_KEY = os.environ.get("SECRET_KEY", D)',
    'testing.py': 'TOKEN_SECRET = "§" # high',
    'base.py': 'import testing\nKEY = os.environ.get(\n    "KEY",\n    testing.TOKEN_SECRET,\n)',
    'local.js': `exports.sessionSecret = '§'; // high`,
    'server.js': `const defaults = require('./local');\nconst key = process.env.KEY || defaults.sessionSecret;`,
    'conf.py': `class DevConfig:
    API_SECRET = "§" # high
class Config:
    API_SECRET = os.getenv("API_SECRET", DevConfig.API_SECRET)`,
  },
  'a fallback is followed through any number of imports': {
    'dev.py': 'SECRET_KEY = "§" # high\nJWT_SECRET = "§" # low\nAPI_SECRET = "§" # high',
    'shared.py': 'from .dev import *\nJWT_SECRET = os.environ["JWT_SECRET"]',
    'common.py': 'import shared\nSPARE = shared.API_SECRET',
    'server.py': `from .shared import SECRET_KEY, JWT_SECRET
KEY = os.environ.get("KEY", SECRET_KEY)
JWT = os.environ.get("JWT", JWT_SECRET)`,
    'worker.py': 'from .common import SPARE\nKEY = os.getenv("KEY") or SPARE',
    'local.js': `exports.sessionSecret = '§'; // high`,
    'defaults.js': `const local = require('./local');\nmodule.exports = { ...local, port: 80 };`,
    'server.js': `const defaults = require('./defaults');\nconst key = process.env.KEY || defaults.sessionSecret;`,
  },
  'a class for development is high where it is the default choice': {
    'conf.py': `class DevelopmentConfig:
    SECRET_KEY = "§" # high
class TestingConfig:
    SECRET_KEY = "§" # low
class LocalConfig:
    SECRET_KEY = "§" # high
class DevSettings:
    SECRET_KEY = "§" # high
class TestSettings:
    SECRET_KEY = "§" # high
class LocalSettings(TestSettings):
    pass
config = {'testing': TestingConfig, 'local': LocalConfig, 'default': DevelopmentConfig}
configs = [DevelopmentConfig, TestingConfig]`,
    'app.py': `from conf import config, LocalSettings
app.config.from_object(config[os.getenv('STAGE', 'local')])
app.config.from_object(os.environ.get('SETTINGS', 'conf.DevSettings'))
chosen = table.get(os.getenv('STAGE'), LocalSettings)`,
  },
  'a module for development is high where a server takes it by default': {
    'site/settings/dev.py': 'SECRET_KEY = "§" # high',
    'site/settings/local.py': 'SECRET_KEY = "§" # low',
    'site/wsgi.py': `os.environ.setdefault("DJANGO_SETTINGS_MODULE", "site.settings.dev")
stage = os.getenv("STAGE", "local")`,
    'manage.py': 'os.environ.setdefault("DJANGO_SETTINGS_MODULE", "site.settings.local")',
    'mise.toml': '[env]\nJWT_SECRET = "§" # low',
  },
  'what production inherits is high, unless it sets its own': {
    'dev.py': 'SECRET_KEY = "§" # high\nJWT_SECRET = "§" # low',
    'prod.py': 'from .dev import *\nJWT_SECRET = os.environ["JWT_SECRET"]',
    'conf.py': 'class TestConfig:\n    API_SECRET = "§" # high\nclass Live(TestConfig):\n    pass',
    'database.yml': 'development: &base\n  password: § # high\nproduction:\n  <<: *base',
  },
};

test.each(Object.entries(CASES))('%s', async (_, written) => {
  let count = 0;
  const files = Object.entries(written).map(
    ([path, text]) => [path, text.replace(/§/g, () => `q7Lm2xV9rT4k${count++}`)] as const,
  );
  const marked = files.flatMap(([path, text]) =>
    text.split('\n').flatMap((line, index) => /(low|high)$/.exec(line)?.[1]?.concat(` ${path}:${index + 1}`) ?? []),
  );
  const { flaws } = await analyse(Object.fromEntries(files));
  expect(flaws.map(({ severity, file, line }) => `${severity} ${file}:${line}`).sort()).toEqual(marked.sort());
  for (const { severity, confidence } of flaws) expect(confidence === 'low').toBe(severity === 'low');
});
