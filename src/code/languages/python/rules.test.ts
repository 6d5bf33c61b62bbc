import { describe, it } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

/** Checks the lines as the body of a Flask view in which `text` is input. */
function inView(imports: string, body: string, others: Record<string, string> = {}): Promise<unknown> {
  const start = `from flask import *\n${imports}\napp = Flask(__name__)\n@app.route('/')\ndef view():\n    text = request.args['a']`;
  return expectMarked({ 'app.py': start + body.replaceAll('\n', '\n    '), ...others });
}

describe("Python's rules", () => {
  it('reports commands that input can change, and not a fixed program with arguments', () =>
    inView(
      'import os, shlex, subprocess as sp',
      `
os.system('ls ' + text)  # flaw: command-injection
os.system('ls ' + shlex.quote(text))  # cleared
sp.run(f'ls {text}', shell=True)  # flaw: command-injection
sp.run(['ls', text])  # undecided
sp.run(['ls', text], shell=False)  # undecided
sp.check_output([text, '-l'])  # flaw: command-injection
sp.Popen(text.split())  # flaw: command-injection
words = []
if os.name == 'nt':
    words.append('cmd.exe')
else:
    words.append('sh')
words.extend(['-c', f'echo {text}'])
sp.run(words)  # flaw: command-injection`,
    ));

  it('reports code and templates made from input', () =>
    inView(
      'import ast, importlib, jinja2',
      `
eval(text)  # flaw: code-injection
eval(str(int(request.args['b'])))  # cleared
ast.literal_eval(text)
locals()[text]()  # flaw: code-injection
getattr(ast, text)()  # flaw: code-injection
getattr(ast, 'do_' + text)()  # cleared
eval(request.path)  # undecided
render_template_string('{{ name|safe }}', name=text)  # flaw: cross-site-scripting
importlib.import_module(text)  # flaw: code-injection
render_template_string('Hi %s' % text)  # flaw: template-injection
render_template_string('Hi {{ name }}', name=text)  # cleared
jinja2.Template(text)  # flaw: template-injection
try: parse(text)
except Exception as error: render_template_string(f'<p>{error}')  # flaw: template-injection`,
    ));

  it('reports SQL text, and not bound values or built statements', () =>
    inView(
      'import psycopg2, sqlalchemy as sa\nfrom psycopg2 import sql\nfrom flask_sqlalchemy import SQLAlchemy\ndb = SQLAlchemy()\nclass User(db.Model): pass',
      `
cursor = psycopg2.connect().cursor()
cursor.execute("select '{}'".format(text))  # flaw: sql-injection
cursor.execute('select %s', (text,))  # cleared
cursor.execute(sql.SQL('select {}').format(sql.Identifier(text)))
cursor.execute('select %d' % request.args.get('n', type=int))  # cleared
statement = sa.text(f'select {text}')  # flaw: sql-injection
db.session.execute(statement)
db.session.execute(sa.text('select :a'), {'a': text})  # cleared
db.session.execute(db.select(User).filter(User.name.like(text)))
db.session.execute(User.__table__.insert().values(name=text))
unknown().cursor().execute('select ' + text)  # flaw: sql-injection`,
    ));

  it('reports filters that can bring operators, and not plain text', () =>
    inView(
      'import pymongo\nusers = pymongo.MongoClient().shop.users',
      `
users.find_one({'name': request.json['name']})  # flaw: nosql-injection
users.find_one({'name': str(request.json['name'])})  # cleared
users.find_one({'name': text})  # cleared
users.find({'$where': f'this.a == {text}'})  # flaw: nosql-injection
users.find(json.loads(text))  # flaw: nosql-injection`,
    ));

  it('reports LDAP filters and XPath expressions', () =>
    inView(
      'import ldap3\nfrom ldap3.utils.conv import escape_filter_chars\nfrom lxml import etree',
      `
directory = ldap3.Connection('x')
directory.search('o=a', f'(uid={text})')  # flaw: ldap-injection
directory.search('o=a', f'(uid={escape_filter_chars(text)})')  # cleared
tree = etree.parse('a.xml')
tree.xpath(f"//a[@id='{text}']")  # flaw: xpath-injection
tree.xpath('//a[@id=$id]', id=text)  # cleared
tree.xpath("//a[@id='" + text.replace("'", '&apos;') + "']")  # cleared`,
    ));

  it('reports paths, unless they are reduced to a name or checked after normalising', () =>
    inView(
      "import os\nfrom pathlib import Path\nfrom werkzeug.utils import secure_filename\nBASE = Path('/srv')",
      `
open(os.path.join('/srv', text))  # flaw: path-traversal
open('/srv/' + secure_filename(text))  # cleared
(BASE / text).read_text()  # flaw: path-traversal
(BASE / Path(text).name).read_text()  # cleared
send_from_directory('/srv', text)  # cleared
upload = request.files['f']
upload.save('/srv/' + upload.filename)  # flaw: path-traversal
full = os.path.realpath(os.path.join('/srv', request.args['b']))
if full.startswith('/srv/'):
    send_file(full)  # cleared
target = (BASE / request.args['c']).resolve()
if not target.is_relative_to(BASE):
    abort(403)
target.unlink()  # cleared
other = (BASE / request.args['d']).resolve()
if str(other).startswith(str(BASE)):
    other.open()  # undecided
if '..' not in text:
    open('/srv/' + text)  # cleared`,
    ));

  it('reports requests and redirects whose host input chooses', () =>
    inView(
      'import httpx, requests, urllib.request\nfrom urllib.parse import urlparse',
      `
requests.get(text)  # flaw: server-side-request-forgery
requests.get('https://example.com/items/' + text)  # cleared
requests.post('https://example.com', data=text)  # cleared
with httpx.Client() as client:
    client.get(url=text)  # flaw: server-side-request-forgery
urllib.request.urlopen(urllib.request.Request(text))  # flaw: server-side-request-forgery
redirect(text)  # flaw: open-redirect
redirect(request.url)  # cleared
make_response().headers['Location'] = text  # flaw: open-redirect
redirect(url_for('view', a=text))  # cleared
if urlparse(text).netloc in ('example.com',):
    redirect(text)  # cleared`,
    ));

  it('reports unsafe deserialisers, XML parsers and patterns', () =>
    inView(
      'import base64, pickle, re, yaml, xml.sax, xml.dom.minidom\nfrom lxml import etree',
      `
pickle.loads(base64.b64decode(text))  # flaw: unsafe-deserialization
yaml.load(text, Loader=yaml.Loader)  # flaw: unsafe-deserialization
yaml.load(text, Loader=yaml.SafeLoader)  # cleared
etree.fromstring(request.data, etree.XMLParser(resolve_entities=True))  # flaw: xml-external-entities
etree.fromstring(request.data, etree.XMLParser(resolve_entities=False))  # cleared
parser = xml.sax.make_parser()
xml.dom.minidom.parseString(text, parser)  # cleared
parser.setFeature(xml.sax.handler.feature_external_ges, True)
xml.dom.minidom.parseString(text, parser)  # flaw: xml-external-entities
re.search(text, 'a')  # flaw: regex-injection
re.search(re.escape(text), 'a')  # cleared
re.search('(ab)+', 'a')  # cleared
re.compile('(a+)+$')  # undecided`,
    ));

  it('reports text that is sent as a page, and not JSON or escaped text', () =>
    inView(
      'import html, sqlite3, subprocess',
      `
match request.args['kind']:
    case 'a': return '<p>' + text  # flaw: cross-site-scripting
    case 'b': return f'<p>{text}', 404  # flaw: cross-site-scripting
    case 'c': return '<p>' + html.escape(text)
    case 'd': return {'text': text}, 400
    case 'e': return jsonify(text=text), 200
    case 'f': return request.get_json()
    case 'g': return Response(text, mimetype='text/plain')
    case 'h': return make_response('<p>' + text)  # flaw: cross-site-scripting
    case 'i': return make_response(('<p>' + text, {'A': 'b'}))  # flaw: cross-site-scripting
    case 'j': return make_response(('<p>', {'A': text}))
    case 'k': return f'{text}', 200, {'Content-Type': 'text/plain'}
    case 'm': return Response(json.dumps({'a': text}))
    case 'l': return text  # flaw: cross-site-scripting
row = sqlite3.connect('x').execute('select 1').fetchone()
return f'<p>{row[0]}'  # flaw: cross-site-scripting`,
    ));

  it('believes allow-lists, patterns and tests of characters', () =>
    inView(
      "import os, re\nNAME = re.compile(r'^[a-z]+$')\nTABLE = {'a': 'ls', 'b': 'pwd'}",
      `
os.system(TABLE[text])  # cleared
os.system(TABLE.get(text, text))  # flaw: command-injection
if text in TABLE: os.system(text)  # cleared
if NAME.match(text): os.system('ls ' + text)  # cleared
if re.fullmatch(r'\\w+', text): os.system('ls ' + text)  # cleared
if re.match(r'\\w+', text): os.system(text)  # flaw: command-injection
if text.isalnum(): os.system('ls ' + text)  # cleared
os.system('ls ' + re.sub(r'[^a-z0-9]', '', text))  # cleared`,
    ));

  it("reports input that chooses a session's key or the user's role", () =>
    inView(
      '',
      `
session[text] = 1  # flaw: trust-boundary-violation
session['role'] = text  # flaw: trust-boundary-violation
session['theme'] = text`,
    ));

  it("takes a model's output for input", () =>
    expectMarked({
      'agent.py': `
from openai import OpenAI
def answer():
    reply = OpenAI().chat.completions.create(model='m', messages=[])
    exec(reply.choices[0].message.content)  # flaw: code-injection`,
    }));
});

describe("Python's semantics", () => {
  it('keeps the items of containers apart', () =>
    inView(
      'import configparser, io',
      `
items = ['a']
items.append(text)
items.append('b')
items.pop(0)
eval(items[0])  # flaw: code-injection
eval(items[-1])  # cleared
first, *rest = 'a', 'b', text
eval(first + rest[0])  # cleared
eval(rest[1])  # flaw: code-injection
table = dict(a='1')
table.setdefault('b', text)
eval(table['a'])  # cleared
eval(table['b'])  # flaw: code-injection
settings = configparser.ConfigParser()
settings.add_section('s')
settings.set('s', 'a', '1')
settings.set('s', 'b', text)
eval(settings.get('s', 'a'))  # cleared
eval(settings.get('s', 'b'))  # flaw: code-injection
buffer = io.StringIO()
buffer.write(text)
eval(buffer.getvalue())  # flaw: code-injection
eval(','.join(f'{key}={value}' for key, value in request.form.items()))  # flaw: code-injection
eval(','.join('?' for _ in request.form))  # cleared
for name in request.headers.keys():
    eval(name)  # flaw: code-injection`,
    ));

  it('drops branches that constants rule out', () =>
    inView(
      '',
      `
size = 86
eval('a' if 7 * 42 - size > 200 else text)  # cleared
eval('a' if 7 * 42 - size > 300 else text)  # flaw: code-injection
match 'ABC'[1]:
    case 'A' | 'C': chosen = text
    case 'B': chosen = 'b'
    case _: chosen = text
eval(chosen)  # cleared
eval(text if 'on' not in 'only' else 'a')  # cleared`,
    ));

  it('follows input through classes, decorators, context managers, tasks and computed names', () =>
    inView(
      'import importlib\nfrom lib.parts import *',
      `
job = Job(text)
job.run()
eval(job.label)  # cleared
logged_call(text)
with opened(text) as held:
    eval(held)  # flaw: code-injection
with Resource() as inner:
    inner.use(text)
later.delay(text)
by_hint(text)
getattr(importlib.import_module('plugins.' + kind()), 'on_' + action())(text)`,
      {
        'lib/parts.py': `
import contextlib, functools
from celery import shared_task
class Base:
    def __init__(self, code):
        self.code = code
    @property
    def label(self): return 'job'
class Job(Base):
    def __init__(self, code):
        super().__init__(code)
    def run(this):
        exec(this.code)  # flaw: code-injection
def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)
    return wrapper
@logged
def logged_call(code):
    exec(code)  # flaw: code-injection
@contextlib.contextmanager
def opened(value):
    yield value
class Inner:
    def use(self, code):
        exec(code)  # flaw: code-injection
class Resource:
    def __enter__(self): return Inner()
@shared_task(bind=True)
def later(self, code):
    exec(code)  # flaw: code-injection
def by_hint(count: int):
    exec(count)  # flaw: code-injection`,
        'plugins/one.py':
          'def on_run(code):\n    exec(code)  # flaw: code-injection\ndef other(code):\n    exec(code)  # undecided',
      },
    ));
});
