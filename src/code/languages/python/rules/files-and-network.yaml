# File paths and outbound requests.
language: python

aliases:
  - { symbol: "requests.{session,sessions.Session}", is: requests.Session }
  - { symbol: httpx.AsyncClient, is: httpx.Client }
  - { symbol: aiohttp.client.ClientSession, is: aiohttp.ClientSession }
  - { symbol: http.client.HTTPSConnection, is: http.client.HTTPConnection }
  - { symbol: aiofiles.os, is: os }

sinks:
  - symbol: &openers
      - "{open,file}"
      - "{io,os,codecs,aiofiles,gzip,bz2,lzma,tarfile,tarfile.TarFile,dbm,PIL.Image}.open"
      - "{io.FileIO,gzip.GzipFile,bz2.BZ2File,lzma.LZMAFile,tarfile.TarFile,zipfile.ZipFile,fileinput.input}"
      - "linecache.{getline,getlines}"
      - "pandas.read_{csv,excel,json,parquet,table}"
    category: path
    argument: [0, file, filename, name, path]
    # An upload or a buffer is a file's content, not its name.
    unless: { matches: '^io\.|\.(files|FILES|stream|file)\b|UploadFile' }
  - symbol:
      - "os.{remove,unlink,rmdir,removedirs,mkdir,makedirs,listdir,scandir,walk,chmod,chown,chdir,truncate,readlink}"
      - "{shutil.rmtree,glob.glob,glob.iglob}"
    category: path
    argument: [0, path, name]
  - symbol:
      - "os.{rename,renames,replace,link,symlink}"
      - "shutil.{copy,copy2,copyfile,copytree,move,unpack_archive}"
    category: path
    argument: [0, 1, src, dst]
  - { symbol: ["os.path.{exists,isfile,isdir,getsize}", os.stat], category: path, severity: low, confidence: low }
  - {
      symbol: "pathlib.Path.{read_text,read_bytes,write_text,write_bytes}",
      category: path,
      argument: receiver,
      by_name: true,
    }
  - { symbol: "pathlib.Path.{open,unlink,rmdir,mkdir,touch,iterdir,chmod}", category: path, argument: receiver }
  - { symbol: "pathlib.Path.{rename,glob,rglob,symlink_to}", category: path, argument: [receiver, 0] }
  - {
      symbol: "pathlib.Path.{exists,is_file,is_dir}",
      category: path,
      argument: receiver,
      severity: low,
      confidence: low,
    }
  - symbol:
      [
        "{flask,werkzeug.utils}.send_file",
        "starlette.responses.FileResponse",
        aiohttp.web.FileResponse,
        "sanic.response.file{,_stream}",
      ]
    category: path
    argument: [0, path, path_or_file, filename_or_fp]
    unless: { matches: '^(io\.|open$)' }
  # These confine the file's name to the folder, so only the folder matters.
  - { symbol: flask.send_from_directory, category: path, argument: [0, directory] }
  - { symbol: django.views.static.serve, category: path, argument: [2, document_root] }
  - { symbol: bottle.static_file, category: path, argument: [1, root] }
  - symbol: werkzeug.datastructures.FileStorage.save
    category: path
    argument: [0, dst]
    by_name: "(?i)file|upload|^f$|image|img|photo|avatar|picture|attach|doc"

  - symbol: &fetchers
      - "{requests,requests.Session,httpx,httpx.Client,aiohttp.ClientSession}.{get,post,put,patch,delete,head,options}"
      - "urllib{,.request}.{urlopen,urlretrieve}"
      - "urllib.request.{build_opener,URLopener,FancyURLopener}.open"
      - "tornado.httpclient.{Async,}HTTPClient.fetch"
      - "{httplib2.Http.request,aiohttp.ClientSession.ws_connect,websockets.connect,websocket.create_connection}"
      - "{feedparser.parse,wget.download,pdfkit.from_url}"
      - "selenium.webdriver.{Chrome,Firefox,Edge,Remote}.get"
    category: request
    argument: [0, url, proxies, proxy]
  - symbol: &requesters
      - "{requests,requests.Session,httpx,httpx.Client,aiohttp,aiohttp.ClientSession,urllib3,urllib3.PoolManager}.request"
      - "{httpx.stream,httpx.Client.stream,urllib3.PoolManager.urlopen,requests.Request}"
    category: request
    argument: [1, url, proxies, proxy]
  - symbol:
      - "http.client.HTTPConnection"
      - "{ftplib.FTP,smtplib.SMTP,telnetlib.Telnet,xmlrpc.client.ServerProxy,asyncio.open_connection}"
      - "socket.{create_connection,socket.connect,socket.connect_ex}"
    category: request
    argument: [0, host]
  # The host is fixed by then, but the request line is written from both arguments.
  - {
      symbol: "http.client.HTTPConnection.{request,putrequest}",
      category: request,
      argument: [0, 1, url],
      severity: medium,
      confidence: medium,
    }
  - {
      symbol: [httpx.Client, aiohttp.ClientSession],
      category: request,
      argument: base_url,
      when: { argument: base_url, present: true },
    }

passes:
  - { symbol: [urllib.request.Request, tornado.httpclient.HTTPRequest], from: [0, url] }

sanitizers:
  - { symbol: [os.path.basename, "pathlib.Path.{name,stem}"], ensures: file_name, without: / }
  - { symbol: [pathlib.Path.suffix], ensures: [file_name, no_dot_dot], without: / }
  - { symbol: pathvalidate.sanitize_filename, ensures: file_name, without: "/\\" }
  - symbol: ["{werkzeug,werkzeug.utils}.secure_filename", django.utils.text.get_valid_filename]
    only: ".-"
    ensures: no_dot_dot
  - symbol: "{werkzeug.utils,werkzeug.security,flask,django.utils._os}.safe_join"
    ensures: in_folder
    spares: 0
  - { symbol: [django.utils.text.slugify, slugify.slugify], only: "-" }
  - { symbol: mimetypes.guess_type, hinders: all }
  # A buffer is content, and names no file.
  - { symbol: "io.{BytesIO,StringIO}", unrelated: path }
  # A file's or a reply's content is not the text that named it. The flaw is reported at the call.
  - { symbol: *openers, unrelated: [html, path] }
  - { symbol: ["os.{listdir,walk,scandir}", "glob.glob", "*.read_{text,bytes}"], unrelated: [html, path] }
  - { symbol: *fetchers, unrelated: [html, request] }
  - { symbol: *requesters, unrelated: [html, request] }
