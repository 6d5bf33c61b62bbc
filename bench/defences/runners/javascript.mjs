const PACKAGES = `uuid@9 nanoid@3 md5@2 sha1@1 bcrypt@6 bcryptjs@3 bcrypt-nodejs@0 argon2@0.44 jsonwebtoken@9 slugify@1 qs@6
sanitize-filename@1 filenamify@4 escape-html@1 xss@1 sanitize-html@2 html-escaper@3 striptags@3 insane@2 dompurify@3 jsdom@24
lodash@4 validator@13 he@1 html-entities@2 entities@4 ejs@3 handlebars@4 mustache@4 nunjucks@3 xss-filters@1
serialize-javascript@6 node-esapi@0 hono@4 mysql@2 mysql2@3 sqlstring@2 pg@8 pg-format@1 sql-template-strings@2
sql-template-tag@4 drizzle-orm@0 shell-quote@1 shell-escape@0 escape-string-regexp@4 mongo-sanitize@1 mongoose@8 ldap-escape@2`;
const GLOBALS = /^(?:Date|Math|Number|Array|JSON|isNaN|isFinite|escape|encodeURI\w*)(?:\.|$)/;

export const javascript = {
  name: 'javascript',
  language: 'javascript',
  files: { 'package.json': '{}' },
  install: `npm install --ignore-scripts --no-audit ${PACKAGES.replaceAll('\n', ' ')}`,
  run: 'node main.cjs',
  spell: (symbol) => (GLOBALS.test(symbol) ? symbol : symbol.replace(/^[^.]+/, "require('$&')")),
  program: (codes) => ({
    'main.cjs': `const purify = require('dompurify')(new (require('jsdom').JSDOM)().window);
const cheap = { memoryCost: 1024, timeCost: 2, parallelism: 1 };
const salt = require('bcrypt-nodejs').genSaltSync(4);
const hashed = require('bcrypt-nodejs').hashSync('a', salt);
const settled = (start) => new Promise((done) => start((_, result) => done(result)));
const calls = [${codes.map((code) => `async (x) => ${code}`).join(',\n')}];
const inputs = require('fs').readFileSync('inputs', 'utf8').split('\\n').map((hex) => Buffer.from(hex, 'hex').toString());
(async () => {
  for (const [i, call] of calls.entries()) for (const [j, x] of inputs.entries())
    await call(x).then((out) => console.log('=', i, j, Buffer.from(String(out)).toString('hex')), () => {});
})();`,
  }),
  sanitizers: {
    '{Date,Date.now,Date.parse,Array.isArray,isNaN,escape,encodeURI,encodeURIComponent,JSON.stringify}': '$S(x)',
    '{Math,Number}.*': "Object.getOwnPropertyNames($F).map((name) => $F[name].call?.(null, x)).join('')",
    'crypto.createHash{.update,.digest,.update.digest}': "require('crypto').createHash('sha1').update(x).digest()",
    'crypto.createHmac{.update,.digest,.update.digest}': "require('crypto').createHmac('sha1', x).update(x).digest()",
    '{crypto.randomUUID,uuid.v4,uuid.v1}': '$S()',
    '{crypto.randomBytes,nanoid.nanoid}': '$S(x.length)',
    '{bcrypt,bcryptjs}.hash{,Sync}': '$S(x, 4)',
    '{bcrypt,bcryptjs}.compare{,Sync}': '$S(x, hashed)',
    'bcrypt-nodejs.hashSync': '$S(x, salt)',
    'bcrypt-nodejs.compareSync': '$S(x, hashed)',
    'bcrypt-nodejs.hash': 'settled((done) => $S(x, salt, null, done))',
    'bcrypt-nodejs.compare': 'settled((done) => $S(x, hashed, done))',
    'argon2.hash': '$S(x, cheap)',
    'argon2.verify': "$S(await require('argon2').hash('a', cheap), x)",
    '{mongodb,bson,mongoose.Types}.ObjectId': 'new ($S)(x)',
    'jsonwebtoken.sign': "$S({ x }, require('crypto').createSecretKey('key'))",
    'slugify when strict': '$S(x, { strict: true })',
    '{md5,sha1,slugify,validator.{toInt,toFloat,toBoolean,toDate,escape},querystring.escape,serialize-javascript}':
      '$S(x)',
    '{querystring,qs}.stringify': '$S({ [x]: [x, x] })',
    '{path.basename,path.extname,sanitize-filename,filenamify,escape-html,html-escaper.escape,lodash.escape,lodash/escape}':
      '$S(x)',
    '{he.encode,he.escape,html-entities.encode,entities.escape,entities.encodeHTML,ejs.escapeXML}': '$S(x)',
    '{handlebars{,.Utils}.escapeExpression,xss-filters.in{HTMLData,SingleQuotedAttr,DoubleQuotedAttr}}': '$S(x)',
    '{xss,xss.filterXSS,sanitize-html,striptags,insane,escape-string-regexp,lodash.escapeRegExp,lodash/escapeRegExp}':
      '$S(x)',
    'node-esapi.encoder.encodeFor{HTML,HTMLAttribute,JavaScript,URL}': "require('node-esapi').encoder().$N(x)",
    '{dompurify,isomorphic-dompurify,DOMPurify,window.DOMPurify}.sanitize': 'purify.sanitize(x)',
    '{hono/html.html,ldap-escape.filter}': '$S`${x}`',
    '{ejs.render,template.escape}': "require('ejs').render('<%= x %>', { x })",
    'handlebars.compile': "$S('{{x}}')({ x })",
    '{mustache.render,nunjucks.renderString}': "$S('{{x}}', { x })",
    '{{mysql,mysql2,sqlstring}.{escape,escapeId},pg.escape{Literal,Identifier},pg-format.{literal,ident}}': '$S(x)',
    'sql.Client.{escape,escapeId}': "require('mysql/lib/Connection').prototype.$N.call({ config: {} }, x)",
    'sql.Client.escape{Literal,Identifier}': "require('pg').Client.prototype.$N(x)",
    'pg-format': "$S('%L', x)",
    '{mysql,mysql2,sqlstring}.format': "$S('?', [x])",
    'sql-template-strings': '$S`a = ${x}`.text',
    'sql-template-tag': '$S.default`a = ${x}`.text',
    'drizzle-orm.sql': "new (require('drizzle-orm/pg-core').PgDialect)().sqlToQuery($S`a = ${x}`).sql",
    '{shell-quote.quote,shell-escape}': '$S([x])',
    '{mongo-sanitize,mongoose.sanitizeFilter}': 'JSON.stringify($S({ a: JSON.parse(x) }))',
  },
  guards: {
    'validator.is{Int,Numeric,Float,UUID,MongoId,Hexadecimal,Boolean,Alphanumeric,Alpha,IP,FQDN}': '$S(x)',
    '{isFinite,uuid.validate,net.isIPv4,net.isIPv6,mongoose.isValidObjectId,{mongoose.Types,mongodb}.ObjectId.isValid}':
      '$S(x)',
    'Number.is{Integer,Finite,SafeInteger}': '$S(x) || $S(Number(x))',
    'net.isIP': '$S(x) > 0',
    isNaN: '!isNaN(x)',
  },
};
