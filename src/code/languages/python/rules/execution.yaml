# Commands, code, templates, deserialisers, XML and regular expressions.
language: python

aliases:
  - { symbol: xml.etree.cElementTree, is: xml.etree.ElementTree }
  - { symbol: [jinja2.environment.Environment, jinja2.nativetypes.NativeEnvironment], is: jinja2.Environment }
  - { symbol: [flask.Flask.jinja_env, flask.current_app.jinja_env], is: jinja2.Environment }
  - { symbol: [dill, cloudpickle], is: pickle }

returns:
  - { symbol: "lxml.{etree,html}.{parse,fromstring,XML,HTML,Element,ElementTree}", type: lxml.etree._Element }
  - { symbol: "lxml.etree._Element.{getroot,getroottree,find}", type: lxml.etree._Element }
  - symbol: "{xml.etree,defusedxml}.ElementTree.{parse,fromstring,XML,ElementTree}"
    type: xml.etree.ElementTree.Element
  - { symbol: "xml.etree.ElementTree.Element.{getroot,find}", type: xml.etree.ElementTree.Element }

sinks:
  - symbol:
      - "os.{system,popen,popen2,popen3,popen4,startfile}"
      - "{subprocess,commands}.{getoutput,getstatusoutput}"
      - "asyncio{,.subprocess}.create_subprocess_shell"
      - "{pexpect.run,platform.popen}"
      - "{invoke,invoke.Context,fabric.api,fabric.Connection}.{run,sudo,local}"
    category: command
    argument: [0, cmd, command]
  - { symbol: "paramiko{,.client}.SSHClient.exec_command", category: command, argument: [0, command], by_name: true }
  - {
      symbol: ["os.exec{l,le,lp,lpe,v,ve,vp,vpe}", "os.posix_spawn{,p}"],
      category: command,
      argument: all,
      words: { named: true },
    }
  - { symbol: "os.spawn{l,le,lp,lpe,v,ve,vp,vpe}", category: command, argument: all, words: { from: 1, named: true } }
  - { symbol: "asyncio{,.subprocess}.create_subprocess_exec", category: command, argument: all, words: true }
  - { symbol: pty.spawn, category: command, argument: [0, argv], words: true }
  - { symbol: pexpect.spawn, category: command, argument: [0, command, 1, args], words: { or_line: true } }
  - symbol: &subprocess "subprocess.{run,call,check_call,check_output,Popen}"
    category: command
    argument: [0, args]
    when: { argument: shell, present: true }
    unless: { argument: shell, equals: false }
  - {
      symbol: *subprocess,
      category: command,
      argument: [0, args],
      words: true,
      unless: { argument: shell, equals: true },
    }

  - { symbol: [eval, exec, execfile, compile], category: code, argument: [0, source], cwe: 94 }
  - symbol:
      - "code.Interactive{Interpreter,Console}.{runsource,runcode,push}"
      - "runpy.run_{path,module}"
      - "{timeit.timeit,pandas.eval,numexpr.evaluate,sympy.sympify,sympy.parse_expr,js2py.eval_js,js2py.eval_js6,execjs.eval}"
      - "langchain_experimental.utilities.PythonREPL.run"
    category: code
  - symbol: [__import__, importlib.import_module]
    category: code
    argument: [0, name]
    confidence: medium
    severity: high
    unless: { matches: '^\w[\w.]*\.$' }
  - { symbol: "{globals,locals}.get", category: code, confidence: medium, severity: high }

  - {
      symbol: getattr.called,
      category: code,
      cwe: 470,
      confidence: medium,
      severity: high,
      unless: { matches: '^\w+\x{FFFC}' },
    }
  - { symbol: "PIL.ImageMath.{eval,unsafe_eval}", category: code }

  - symbol: flask.render_template_string
    category: html
    argument: all
    confidence: medium
    when: [{ is: constant }, { matches: '\|\s*safe\b|autoescape false' }]
  - { symbol: flask.render_template_string, category: template, argument: [0, source] }
  - { symbol: "jinja2.Environment.{from_string,compile_expression}", category: template, argument: [0, source] }
  - symbol: ["django.template.Engine.from_string"]
    category: template
    by_name: "(?i)env|engine|jinja|django"
  - symbol:
      - "{jinja2,jinja2.environment,django.template,django.template.base,mako.template,tornado.template}.Template"
      - "{bottle.SimpleTemplate,chameleon.PageTemplate,Cheetah.Template.Template,flask.stream_template_string}"
    category: template
    argument: [0, source, text, template_string]
  - { symbol: bottle.template, category: template }

  - symbol:
      - "pickle.{load,loads,Unpickler}"
      - "{marshal.load,marshal.loads,jsonpickle.decode,jsonpickle.loads,shelve.open,joblib.load,pandas.read_pickle}"
      - "yaml.{unsafe_load,unsafe_load_all,full_load,full_load_all}"
    category: deserialize
    argument: [0, data, file, stream]
  - symbol: "{,ruamel.}yaml.load{,_all}"
    category: deserialize
    argument: [0, stream]
    unless: { argument: [1, Loader], matches: '(^|[^n])(Safe|Base)\w*Loader$' }
  - symbol: torch.load
    category: deserialize
    unless: { argument: weights_only, equals: true }
    unsure_when: { older: { package: torch, than: "2.6" } }
  - symbol: numpy.load
    category: deserialize
    when: { argument: [2, allow_pickle], equals: true }
    unsure_when: { older: { package: numpy, than: "1.16.3" } }
    unsure_unless: { argument: [2, allow_pickle], equals: false }

  # lxml resolves entities unless its parser is told not to. Since version 5 it leaves out external ones by default.
  - symbol: "lxml.{etree,objectify}.{parse,fromstring,XML,fromstringlist}"
    category: xml
    argument: [0, text, source]
    unless: { argument: [1, parser], history: "resolve_entities=(false|internal)" }
    # Before that version, any text counts as true.
    unsure_when: { older: { package: lxml, than: "5" } }
    unsure_unless: { argument: [1, parser], history: "resolve_entities=false" }
  # The standard library's parsers fetch external entities only when that feature is turned on.
  - symbol: "xml.dom.{minidom,pulldom}.parse{,String}"
    category: xml
    when: { argument: [1, parser], history: &external 'setFeature\(.*(external|_ges).*(true|1)\)' }
  - symbol: "xml.sax.make_parser.{parse,feed}"
    category: xml
    when: { argument: receiver, history: *external }
    unsure_when: { older: { package: python, than: "3.7.1" } }
    unsure_unless: { argument: receiver, history: 'setFeature\(.*(external|_ges).*(false|0)\)' }
  # Before Python 3.7.1 these did so by default, and they still expand inner entities.
  - symbol: ["xml.sax.parse{,String}", "xml.dom.pulldom.parse{,String}"]
    category: xml
    confidence: low
    severity: medium
    unless: { argument: parser, present: true }

  - symbol: "re.{compile,search,match,fullmatch,sub,subn,split,findall,finditer}"
    category: regex
    argument: [0, pattern]

  - { symbol: lxml.etree._Element.xpath, category: xpath, argument: [0, _path], by_name: true }
  - { symbol: "lxml.etree.{XPath,ETXPath}", category: xpath, argument: [0, path] }
  - symbol: "{lxml.etree._Element,xml.etree.ElementTree.Element}.{find,findall,findtext,iterfind}"
    category: xpath
    argument: [0, path, match]
  - { symbol: "elementpath.{select,iter_select}", category: xpath, argument: [1, path] }
  - { symbol: [elementpath.Selector, libxml2.parseFile.xpathEval], category: xpath }

sanitizers:
  - { symbol: [shlex.quote, shlex.join, pipes.quote, shellescape.quote], ensures: shell_word }
  - { symbol: re.escape, clears: regex }
  - { symbol: xml.sax.saxutils.escape, entities: "<>&" }
  - { symbol: xml.sax.saxutils.escape, hinders: [html, xpath], when: { argument: [1, entities], present: true } }
  - { symbol: xml.sax.saxutils.quoteattr, entities: "<>&", ensures: attribute_value }
  - { symbol: [repr, json.dumps], ensures: literal }
  # What these give is the program's or the document's own text. The flaw is the call, and is reported there.
  - symbol:
      - "os.{system,popen}"
      - "subprocess.{run,call,check_call,check_output,Popen,getoutput,getstatusoutput}"
      - "{eval,exec,pickle.load,pickle.loads}"
      - "lxml.etree.{XPath,_Element.xpath}"
      - "elementpath.select"
    unrelated: html
