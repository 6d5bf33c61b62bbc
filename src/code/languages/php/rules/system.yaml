# Programs, code, files, the network and parsers.
language: php

aliases:
  - { symbol: guzzlehttp.clientinterface, is: guzzlehttp.client }

returns:
  - { symbol: "{simplexml_load_string,simplexml_load_file}", type: simplexmlelement }

sinks:
  - { symbol: "{system,exec,shell_exec,passthru,popen,expect_popen}", category: command }
  - { symbol: proc_open, category: command, words: { or_line: true, pipes: 2 } }
  - { symbol: pcntl_exec, category: command, argument: [0, 1], words: true }
  - { symbol: ssh2_exec, category: command, argument: 1 }
  - { symbol: "{mail,mb_send_mail}", category: command, argument: 4, severity: high }

  - { symbol: eval, category: code }
  - { symbol: create_function, category: code, argument: [0, 1] }
  - { symbol: assert, category: code, shallow: true, when: { is: text }, confidence: low }
  # Any call of a value: text there names the function.
  - {
      symbol: "{variable_function,call_user_func,call_user_func_array,register_shutdown_function,reflectionfunction}",
      category: code,
      shallow: true,
    }
  - { symbol: preg_replace, category: code, argument: [1, 2], when: { matches: "[/#~@!|][a-z]*(?-i:e)[a-z]*$" } }

  - { symbol: "{include,include_once,require,require_once}", category: path, cwe: 98, severity: critical }
  - symbol:
      - "{file_get_contents,file_put_contents,fopen,file,readfile,unlink,rmdir,mkdir,opendir,scandir,dir,glob,touch,chmod}"
      - "{highlight_file,show_source,parse_ini_file,gzopen,readgzfile,splfileobject,directoryiterator}"
      - "{simplexml_load_file,domdocument.load,domdocument.loadhtmlfile,ziparchive.open,ziparchive.extractto}"
    category: path
  - { symbol: "{copy,rename,symlink}", category: path, argument: [0, 1] }
  - { symbol: move_uploaded_file, category: path, argument: 1 }

  # `php.fetch` is a file function whose path is written as an address.
  - {
      symbol: "{php.fetch,curl_init,fsockopen,pfsockopen,stream_socket_client,get_headers,get_meta_tags,soapclient}",
      category: request,
    }
  - { symbol: curl_setopt, category: request, argument: 2, when: { argument: 1, matches: "^CURLOPT_URL$" } }
  - { symbol: curl_setopt_array, category: request, argument: 1, field: CURLOPT_URL }
  - { symbol: "guzzlehttp.client.{get,head,post,put,patch,delete}{,async}", category: request }
  - {
      symbol: "{guzzlehttp.client.request,guzzlehttp.client.requestasync,guzzlehttp.psr7.request}",
      category: request,
      argument: 1,
    }

  - symbol: unserialize
    category: deserialize
    unless:
      [
        &no-classes { argument: 1, field: allowed_classes, equals: false },
        { argument: 1, field: allowed_classes, is: list },
      ]
    # A listed class may itself do harm as it is built.
    unsure_unless: [*no-classes, { argument: 1, field: allowed_classes, matches: '^\[\]$' }]
  - { symbol: "{igbinary_unserialize,msgpack_unpack}", category: deserialize }

  # PHP 8 is the first to need a libxml2 that leaves external entities alone by default.
  - symbol: [simplexml_load_string, xmlreader.xml]
    category: xml
    when: { argument: [2, options, flags], matches: &entities "LIBXML_(NOENT|DTDLOAD|DTDVALID|DTDATTR)" }
    unsure_when: [&old-php { older: { package: php, than: "8" } }, { argument: 2, matches: &unread '^(\?|[1-9]\d*)$' }]
  - symbol: "{domdocument.loadxml,simplexmlelement}"
    category: xml
    when: { argument: [1, options], matches: *entities }
    unsure_when:
      - *old-php
      - { argument: 1, matches: *unread }
      - { argument: receiver, history: "(substituteEntities|resolveExternals)=(true|1|\\?)" }

  - { symbol: "domxpath.{query,evaluate}", category: xpath, by_name: "(?i)xpath" }
  - { symbol: simplexmlelement.xpath, category: xpath, by_name: true }

  - {
      symbol: "{preg_match,preg_match_all,preg_replace,preg_replace_callback,preg_split,preg_grep,mb_ereg,ereg,eregi}",
      category: regex,
    }

# What models write. The arguments of MCP tools are bound where the tools are declared.
sources:
  - symbol:
      - "{openai.client,openai.laravel.facades.openai}.{chat,completions,responses}.{create,createstreamed}"
      - anthropic.client.messages.create
