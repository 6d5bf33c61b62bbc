# Python's containers, text functions and other plumbing.
language: python

aliases:
  - { symbol: [posixpath, ntpath], is: os.path }
  - { symbol: "pathlib.{PurePath,PosixPath,PurePosixPath,WindowsPath,PureWindowsPath}", is: pathlib.Path }
  - { symbol: [anyio.Path, aiopath.AsyncPath, trio.Path], is: pathlib.Path }
  - { symbol: [urlparse, six.moves.urllib.parse, six.moves.urllib_parse], is: urllib.parse }
  - { symbol: [urllib2, six.moves.urllib.request], is: urllib.request }
  - { symbol: [httplib, six.moves.http_client], is: http.client }
  - { symbol: [cPickle, _pickle, six.moves.cPickle], is: pickle }
  - { symbol: [StringIO, cStringIO], is: io }
  - { symbol: [simplejson, ujson, orjson, rapidjson, flask.json], is: json }
  - { symbol: regex, is: re }
  - { symbol: ConfigParser, is: configparser }
  - { symbol: "configparser.{Raw,Safe}ConfigParser", is: configparser.ConfigParser }
  - { symbol: typing_extensions, is: typing }
  - { symbol: "builtins.open", is: open }
  - { symbol: "builtins.eval", is: eval }
  - { symbol: "builtins.exec", is: exec }

returns:
  - symbol: "pathlib.Path.{resolve,absolute,expanduser,joinpath,with_name,with_suffix,with_stem,relative_to,cwd,home}"
    type: pathlib.Path

safe_types: [int, float, bool, uuid.UUID, decimal.Decimal]

builtins:
  - { symbol: [list, tuple, collections.deque], does: new_list }
  - { symbol: [set, frozenset], does: new_set }
  - { symbol: iter, arguments: 1, does: some_items }
  - { symbol: [dict, collections.OrderedDict], does: new_map }
  - { symbol: copy.copy, does: copy }
  - { symbol: copy.deepcopy, does: deep_copy }
  - { symbol: chr, does: from_code }
  - { symbol: vars, arguments: 1, does: fields }
  - { symbol: [random.shuffle], does: shuffle }
  - { symbol: [random.choice, secrets.choice], does: element }
  - { symbol: [next, anext], does: element }
  - { symbol: len, does: length }
  - { symbol: [str, unicode], does: to_text }
  - { symbol: [int, float, long], does: to_number }
  - { symbol: map, order: [1, 0], does: map }
  - { symbol: filter, order: [1, 0], does: filter }
  - { symbol: functools.reduce, order: [1, 0, 2], does: reduce }
  - { symbol: getattr, does: get_member }
  - { symbol: importlib.import_module, does: import }
  - { symbol: setattr, does: set }
  - { symbol: "operator.{setitem,delitem,iadd,iconcat,ior}", does: mix }
  - { symbol: delattr, does: remove }
  - { symbol: [getattr.called, staticmethod, functools.update_wrapper, string.Template], does: identity }
  - { symbol: asyncio.run, does: awaited }
  - { symbol: "asyncio.{create_task,ensure_future,wait_for,shield}", does: identity }
  - { symbol: ["asgiref.sync.{sync_to_async,async_to_sync}", channels.db.database_sync_to_async], does: identity }
  - { symbol: [contextlib.closing, contextlib.nullcontext], does: identity }
  - { symbol: typing.cast, order: [1], does: identity }
  - { symbol: asyncio.gather, does: list_of }
  - { symbol: [asyncio.to_thread, "{starlette,fastapi}.concurrency.run_in_threadpool"], does: invoke_later }
  - { symbol: functools.partial, does: partial }
  - { symbol: [sys.exit, os._exit, exit, quit], does: exit }
  - { symbol: re.compile, does: pattern }
  - { symbol: re.search, does: matches }
  - { symbol: re.match, does: matches_start }
  - { symbol: re.fullmatch, does: matches_whole }
  - { symbol: re.sub, order: [2, 0, 1, 3], does: replace_pattern }
  - { symbol: pattern.sub, order: [1, 0, 2], does: replace_pattern }
  - { symbol: pattern.search, does: matches }
  - { symbol: pattern.match, does: matches_start }
  - { symbol: pattern.fullmatch, does: matches_whole }
  # Options are told apart by name alone.
  - { symbol: configparser.ConfigParser.set, order: [1, 2], does: set }
  - { symbol: configparser.ConfigParser.get, order: [1], does: get }

  - { method: [append, add], on: list, does: push }
  - { method: appendleft, on: list, does: unshift }
  - { method: insert, on: list, does: insert }
  - { method: pop, on: list, does: pop }
  - { method: popleft, on: list, does: shift }
  - { method: [remove, discard], on: list, does: discard }
  - { method: [sort, reverse], on: list, does: shuffle }
  - { method: [extend, update], on: [list, map], does: merge }
  - { method: clear, on: [list, map], does: clear }
  - { method: copy, on: [list, map], does: copy }
  - { method: get, on: map, does: get }
  - { method: pop, on: map, does: remove }
  - { method: [keys, iterkeys], on: map, does: keys }
  - { method: [values, itervalues], on: map, does: values }
  - { method: [items, iteritems], on: map, does: entries }
  - { method: has_key, on: map, does: contains }

  # Sending a task to a queue calls it, later.
  - { method: [delay, send], on: function, does: invoke_later }

  - { method: join, on: text, does: join }
  - { method: split, on: text, does: split }
  - { method: [format, format_map, substitute, safe_substitute], on: text, does: format }
  - { method: replace, on: text, does: replace }
  - { method: upper, on: text, does: upper }
  - { method: [lower, casefold], on: text, does: lower }
  - { method: strip, on: text, does: trim }
  - { method: startswith, does: starts_with }
  - { method: endswith, does: ends_with }

passes:
  - symbol:
      - "{bytes,bytearray,memoryview,repr,ascii,format,chr,sorted,reversed,enumerate,zip,min,max,range}"
      - "{Exception,ValueError,TypeError,KeyError,RuntimeError,ExceptionGroup}"
      - "{itertools,textwrap,operator,collections,array,shlex,unicodedata,string}.*"
      - "os.path.{dirname,split,splitext,normcase,commonpath,commonprefix}"
      - "os.{fspath,fsencode,fsdecode,getcwd}"
      - "pathlib.Path.{absolute,with_name,with_suffix,with_stem,as_posix,cwd,home}"
      - "urllib.parse.{urlparse,urlsplit,urlunparse,urlunsplit,urljoin}"
      - "base64.{,urlsafe_,standard_}b64encode"
      - "io.{StringIO,BytesIO,TextIOWrapper}{,.getvalue,.read,.readline,.readlines}"
      - "re.{sub,subn,findall,finditer,split}"
      - "queue.{,Lifo,Simple,Priority}Queue{,.get,.get_nowait}"
      - "*.{strip,lstrip,rstrip,title,capitalize,swapcase,zfill,ljust,rjust,center,expandtabs,translate}"
      - "*.{removeprefix,removesuffix,rsplit,splitlines,partition,rpartition,encode}"
  - { symbol: ["*.decode", "{os.path,pathlib.Path}.expanduser"], may_decode: true }
  - symbol:
      - "base64.{b64decode,urlsafe_b64decode,standard_b64decode,b32decode,b16decode,decodebytes,decodestring}"
      - "urllib{,.parse}.unquote{,_plus,_to_bytes}"
      - "urllib.parse.parse_qs{,l}"
      - "{codecs.decode,binascii.unhexlify,binascii.a2b_base64,bytes.fromhex,zlib.decompress,gzip.decompress}"
    restores: all
  - {
      symbol: ["{json,ast,tomllib}.{load,loads,literal_eval}", "yaml.safe_load{,_all}"],
      loses: [text, fixed_host],
      may_decode: true,
    }
  - { symbol: [json.dumps, "yaml.{dump,safe_dump}"], traits: text }
  - { symbol: print, from: [0, 1, 2, 3, 4, 5, 6, 7, sep, end], into: file }
  - { symbol: html.unescape, restores: html }
  # Normalising turns look-alikes, such as the wide `<`, into the characters that a defence kept out.
  - { symbol: unicodedata.normalize, from: 1, restores: all }
  - { symbol: [os.path.join, "pathlib.Path{,.joinpath}"], joins: restarting }
  - { symbol: "os.{sep,path.sep}", separator: true }
  - { symbol: "os.path.{abspath,realpath,normpath,relpath}", traits: [normalised, text] }
  - { symbol: pathlib.Path.resolve, traits: normalised, loses: text }
  - { symbol: ["{abs,round,ord,divmod,pow,complex,bool,hash,hex,bin,oct}", "math.*"], traits: number }
  - { symbol: sum.numbers, traits: number }

sanitizers:
  - symbol:
      - "{uuid.UUID,decimal.Decimal}"
      - "datetime.{datetime,date}.{fromisoformat,fromtimestamp}"
      - "datetime.{datetime.strptime,time.fromisoformat}"
      - "{hashlib,hmac}.*"
      - "*.{hexdigest,hex}"
      - "binascii.hexlify"
    clears: all
  # A well-formed address may be that of an inner host. The zone of an IPv6 address is any text without a slash.
  - { symbol: ipaddress.IPv4Address, only: ".", ensures: no_dot_dot }
  - { symbol: ipaddress.IPv4Network, only: "./", ensures: [no_dot_dot, not_absolute] }
  - { symbol: "ipaddress.{ip_address,IPv6Address}", without: / }
  - { symbol: "base64.{,standard_}b64encode", only: "+/=" }
  - { symbol: base64.urlsafe_b64encode, only: "-=" }
  - { symbol: urllib.parse.quote, only: "-.~%/", unless: &safe { argument: [1, safe], present: true } }
  - { symbol: urllib.parse.quote, only: "-.~%/", when: { argument: [1, safe], equals: / } }
  - { symbol: urllib.parse.quote, only: "-.~%", when: &none { argument: [1, safe], equals: "" } }
  - { symbol: urllib.parse.quote_plus, only: "-.~%+", unless: *safe }
  - { symbol: urllib.parse.quote_plus, only: "-.~%+", when: *none }
  - {
      symbol: "urllib.parse.quote{,_plus}",
      hinders: all,
      when: *safe,
      unless: { argument: [1, safe], equals: ["", /] },
    }
  - { symbol: urllib.parse.urlencode, only: "-.~%+=&", unless: { argument: [2, safe], present: true } }
  - { symbol: urllib.parse.urlencode, hinders: all, when: { argument: [2, safe], present: true } }

guards:
  - { symbol: "*.{isdigit,isdecimal,isnumeric}", argument: receiver, clears: all }
  - { symbol: "*.{isalnum,isalpha,isidentifier}", argument: receiver, only: "" }
  - { symbol: [int, float], on: returns, clears: all }
  - { symbol: uuid.UUID, on: returns, clears: all }
  - { symbol: ipaddress.IPv4Address, on: returns, only: ".", ensures: no_dot_dot }
  - { symbol: "ipaddress.{ip_address,IPv6Address}", on: returns, without: / }
  - { symbol: "*.is_relative_to", argument: receiver, ensures: in_folder, needs: normalised }
  - { symbol: "*.relative_to", argument: receiver, on: returns, ensures: in_folder, needs: normalised }

sources:
  - { symbol: [sys.argv, sys.stdin, input, raw_input, "argparse.ArgumentParser.parse_{,known_}args"], origin: local }
  - { symbol: [os.environ, os.getenv], origin: local }
