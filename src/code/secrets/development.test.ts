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
