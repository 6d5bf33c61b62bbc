import { unpack } from '../debian.mjs';

const PACKAGES = `flask~=3.1 django~=5.2 sqlalchemy~=2.0 flask_sqlalchemy~=3.1 psycopg[binary]~=3.2 psycopg2-binary~=2.9
pymysql~=1.1 pymongo~=4.10 ldap3~=2.9 pyasn1_modules shellescape~=3.8 pathvalidate~=3.2 python-slugify bleach~=6.2 nh3 tornado~=6.4 bottle~=0.13`;
const pip = (packages) =>
  `python3 -m pip install -q --upgrade --target lib ${packages.replace(/\S+/g, "'$&'").replaceAll('\n', ' ')}`;

const common = {
  language: 'python',
  run: 'PYTHONPATH=lib:usr/lib/python3/dist-packages python3 -W ignore main.py',
  spell: (symbol) => `named('${symbol.includes('.') ? symbol : `builtins.${symbol}`}')`,
};

function programWith(setUp) {
  return (codes) => ({
    'main.py': `import os, pathlib, django.conf
from pkgutil import resolve_name as named
django.conf.settings.configure(ROOT_URLCONF='__main__', TEMPLATES=[{'BACKEND': 'django.template.backends.django.DjangoTemplates'}])
django.setup()
${setUp}
calls = [${codes.map((code) => `lambda x: ${code}`).join(',\n')}]
for j, line in enumerate(open('inputs')):
    for i, call in enumerate(calls):
        try: out = call(bytes.fromhex(line).decode())
        except Exception: continue
        if out is not None: print('=', i, j, (out if isinstance(out, bytes) else str(out).encode()).hex())
`,
  });
}

export const python = {
  ...common,
  name: 'python',
  usesDatabases: true,
  install: `${pip(PACKAGES)}; ${unpack('python3-ldap python3-mysqldb')}`,
  program: programWith(`import flask, flask_sqlalchemy, jinja2, psycopg, psycopg2, sqlalchemy as sa, django.urls
urlpatterns = [django.urls.path('<path:x>', print, name='page')]
app = flask.Flask('trial')
app.add_url_rule('/<path:x>', 'page', print)
app.test_request_context().push()
query = lambda x: flask.Request.from_values(query_string={'a': x}, data={'a': x}, method='POST')
mysql = named('MySQLdb.connect')(unix_socket=os.environ['TRIAL_MYSQL'], user='trial', charset='utf8mb4')
pg2, pg3 = (driver.connect(os.environ['TRIAL_POSTGRES']) for driver in (psycopg2, psycopg))
table, db = sa.table('t', sa.column('a')), flask_sqlalchemy.SQLAlchemy()
owners = {'sqlalchemy': sa, 'SQLAlchemy': db}`),
  sanitizers: {
    '{sqlalchemy,flask_sqlalchemy.SQLAlchemy}.{select,update,delete}': "owners['$P'].$N(table).where(table.c.a == x)",
    '{sqlalchemy,flask_sqlalchemy.SQLAlchemy}.insert': "owners['$P'].$N(table).values(a=x)",
    '{sqlalchemy,flask_sqlalchemy.SQLAlchemy}.bindparam': "owners['$P'].$N('a', x)",
    '{sqlalchemy,flask_sqlalchemy.SQLAlchemy}.{and_,or_}': "owners['$P'].$N(table.c.a == x)",
    'psycopg.sql.{Identifier,Literal}': '$S(x).as_string(pg3)',
    'psycopg2.sql.{Identifier,Literal}': '$S(x).as_string(pg2)',
    'psycopg2.extensions.quote_ident': '$S(x, pg2)',
    'psycopg2.extensions.adapt': '$S(x).getquoted()',
    'dbapi.Connection.{escape_string,escape,literal}': 'mysql.$N(x)',
    'slugify.slugify': "named('slugify:slugify')(x)",
    'dbapi.Connection.mogrify': "pg2.cursor().mogrify('%s', [x])",
    'MySQLdb.escape_string': "named('MySQLdb._mysql').$N(x)",
    '{pymysql.converters.escape_string,bson{,.objectid}.ObjectId,{ldap.filter,ldap3.utils.conv}.escape_filter_chars}':
      '$S(x)',
    'ldap.filter.filter_format': "$S('%s', [x])",
    '{shlex.quote,pipes.quote,shellescape.quote,re.escape,xml.sax.saxutils.{escape,quoteattr},repr,json.dumps}':
      '$S(x)',
    'shlex.join': '$S([x])',
    '{os.path.basename,pathvalidate.sanitize_filename,werkzeug.utils.secure_filename}': '$S(x)',
    'pathlib.Path.{name,stem,suffix}': 'pathlib.Path(x).$N',
    '{werkzeug.utils,werkzeug.security,django.utils._os}.safe_join': "$S('/srv/base', x)",
    '{uuid.UUID,decimal.Decimal,datetime.{datetime,date,time}.fromisoformat}': '$S(x)',
    'datetime.{datetime,date}.fromtimestamp': '$S(float(x))',
    'datetime.datetime.strptime': "$S(x, '%Y-%m-%d')",
    '{hashlib.*,*.hexdigest}': "named('hashlib.sha1')(x.encode()).hexdigest()",
    'hmac.*': "named('hmac.digest')(x.encode(), x.encode(), 'sha1')",
    '*.hex': 'x.encode().hex()',
    '{binascii.hexlify,base64.{,standard_,urlsafe_}b64encode}': '$S(x.encode())',
    '{ipaddress.{IPv4Address,IPv4Network,IPv6Address,ip_address},urllib.parse.quote{,_plus}}': '$S(x)',
    'urllib.parse.quote when "/"': "$S(x, safe='/')",
    'urllib.parse.quote{,_plus} when [""]': "$S(x, safe='')",
    'urllib.parse.urlencode': '$S([(x, x), (x, x)])',
    '{html.escape,markupsafe.{escape,escape_silent,Markup.escape},tornado.escape.{xhtml,url}_escape,bottle.html_escape}':
      '$S(x)',
    'django.utils.{html.{escape,conditional_escape,escapejs,json_script},text.{slugify,get_valid_filename}}': '$S(x)',
    '{django.template.defaultfilters.{escape,force_escape},{bleach,nh3}.clean}': '$S(x)',
    'markupsafe.Markup.format': "named('$O')('{}').format(x)",
    'django.utils.html.format_html': "$S('{}', x)",
    'django.template.Template.render': "named('$O')('{{x}}').render(named('django.template.Context')({'x': x}))",
    'jinja2.Template.render when autoescape': "jinja2.Template('{{x}}', autoescape=True).render(x=x)",
    'jinja2.Environment.from_string.render when autoescape':
      "jinja2.Environment(autoescape=True).from_string('{{x}}').render(x=x)",
    'flask.url_for': "$S('page', x=x, y=x, _anchor=x)",
    'django.{urls.reverse{,_lazy},shortcuts.reverse}': "str($S('page', args=[x]))",
    'flask.request.{args,form,values}.get{,list} when int': "query(x).$P.$N('a', type=float)",
  },
  guards: {
    '*.is{digit,decimal,numeric,alnum,alpha,identifier}': 'x.$N()',
    '{int,float,uuid.UUID,ipaddress.{IPv4Address,IPv6Address,ip_address}}': '$S(x) is not None',
    '*.{is_relative_to,relative_to}': "bool(pathlib.Path('/srv/base', x).resolve().$N('/srv/base'))",
    'django.utils.http.url_has_allowed_host_and_scheme': "$S(x, {'own.test'})",
  },
};

/** Names that later versions dropped. */
export const oldPython = {
  ...common,
  name: 'python-old',
  install: pip(
    'flask==1.0.4 werkzeug==0.16.1 jinja2==2.11.3 markupsafe==2.0.1 itsdangerous==1.1.0 django==2.2.28 pymysql==0.9.3',
  ),
  program: programWith(''),
  sanitizers: {
    '{flask.escape,jinja2.escape,werkzeug.secure_filename,pymysql.escape_string}': '$S(x)',
    'flask.safe_join': "$S('/srv/base', x)",
  },
};
