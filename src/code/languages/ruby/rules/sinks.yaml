# Sinks of Ruby's standard library and of common gems. Those of Rails and Sinatra are in frameworks.yaml.
aliases:
  - { symbol: Psych, is: YAML }
  - { symbol: "{Mysql2.Client,PG.Connection,SQLite3.Database,TinyTds.Client}", is: SQL.Connection }
  - { symbol: "{Erubi.Engine,Erubis.Eruby}", is: ERB }

returns:
  - { symbol: "{File,File.open,Tempfile}", type: IO.stream }
  - { symbol: "{Kernel.Pathname,Rails.root,Pathname.{join,expand_path,realpath,cleanpath}}", type: Pathname }
  - { symbol: "{PG.connect,SQL.Connection.open}", type: SQL.Connection }
  - { symbol: "Sequel.{connect,sqlite,postgres,mysql2}", type: Sequel.Database }
  - { symbol: "{Net.HTTP,Net.HTTP.start}", type: Net.HTTP.session }
  - { symbol: Faraday, type: Faraday.Connection }

sinks:
  # Before Ruby 4, a name that starts with a bar is a command.
  - {
      symbol: "IO.{read,readlines,binread,write,binwrite,foreach}",
      category: command,
      unless: { present: true },
      unsure_when: { matches: '^[?\x{FFFC}]|basename' },
    }
  # With more arguments than one there is no shell, so only the program matters, unless the program is a shell.
  - symbol: "{Kernel.{system,exec,spawn},Process.{spawn,exec},PTY.spawn,Open3.{capture2,capture2e,capture3,popen2,popen2e,popen3}}"
    category: command
    argument: all
    words: { or_line: true }
  - {
      symbol: "Open3.{pipeline,pipeline_r,pipeline_w,pipeline_rw,pipeline_start}",
      category: command,
      argument: all,
      shallow: true,
    }
  - {
      symbol: "Open3.{pipeline,pipeline_r,pipeline_w,pipeline_rw,pipeline_start}",
      category: command,
      argument: all,
      words: true,
      when: { argument: all, is: list },
    }
  - { symbol: IO.popen, category: command, words: { or_line: true } }
  - { symbol: IO.popen, category: command, argument: 1, words: { or_line: true }, when: { is: map } }
  - { symbol: "Kernel.{backticks,open}", category: command, shallow: true }

  - { symbol: "{Kernel.eval,Binding.eval}", category: code }
  - { symbol: "*.{instance_eval,class_eval,module_eval}", category: code }
  - { symbol: "{String.constantize,*.const_get}", category: code, cwe: 470, severity: high }
  - {
      symbol: Object.send,
      category: code,
      cwe: 470,
      severity: high,
      unless: &names_a_family { matches: '^\w{3}|\w{3}[=?]?$', is: text },
      unsure_when: *names_a_family,
    }
  - {
      symbol: Object.send_or_message,
      category: code,
      cwe: 470,
      severity: high,
      confidence: low,
      unless: *names_a_family,
      unsure_when: *names_a_family,
    }
  - { symbol: "{ERB,Liquid.Template.parse,Haml.Engine,Mustache.render}", category: template }
  - symbol: "{Marshal.{load,restore},YAML.{load,unsafe_load,load_stream},Oj.{load,object_load},Ox.parse_obj}"
    category: deserialize

  - symbol:
      - "File.{open,read,readlines,binread,write,binwrite,foreach,delete,unlink,truncate}"
      - "{File,IO.{read,readlines,binread,write,binwrite,foreach},CSV.{open,read,foreach},YAML.load_file}"
      - "Dir.{glob,entries,children,foreach,each_child,mkdir,rmdir,delete,chdir}"
      - "FileUtils.{rm,rm_f,rm_r,rm_rf,remove,remove_dir,mkdir,mkdir_p,touch}"
      - "Kernel.{load,require,require_relative}"
    category: path
  - {
      symbol: "{File.{rename,symlink,link},FileUtils.{cp,cp_r,copy,copy_file,mv,move,ln,ln_s}}",
      category: path,
      argument: [0, 1],
    }
  - {
      symbol: "Pathname.{read,readlines,binread,write,binwrite,open,delete,unlink,rmtree,children}",
      category: path,
      argument: receiver,
    }

  - symbol:
      - "{Net.HTTP,Net.HTTP.{get,get_response,post,post_form,start},URI.open,OpenURI.open_uri,TCPSocket,TCPSocket.open,Down.{download,open}}"
      - "{HTTParty,RestClient,Faraday,HTTP,HTTPX,Typhoeus,Excon,HTTPClient,Curl}.{get,post,put,patch,delete,head}"
    category: request
  - { symbol: "{URI.{parse,join},Kernel.URI}.{open,read}", category: request, argument: receiver }
  - { symbol: "{Faraday,RestClient.Request.execute,RestClient.Resource,Excon}", category: request, argument: [0, url] }

  - symbol: "SQL.Connection.{query,exec,exec_params,async_exec,execute,execute2,execute_batch,prepare,get_first_row,get_first_value}"
    category: sql
    by_name: "db|database|conn|client|pg|sql"
  - { symbol: "{Sequel.Database.{run,fetch,execute},Sequel.lit}", category: sql, by_name: "^db$" }
  - {
      symbol: "Mongo.Collection.{find,find_one_and_update,update_one,delete_one,delete_many}",
      category: nosql,
      by_name: "^coll(ection)?$",
    }

  - { symbol: "Regexp{,.compile}", category: regex }
  - { symbol: "Nokogiri.XML.Node.{xpath,at_xpath}", category: xpath, by_name: true }
  - { symbol: "REXML.XPath.{first,each,match}", category: xpath, argument: 1 }
  - { symbol: "Net.LDAP.Filter.{construct,from_rfc2254}", category: ldap }
  - { symbol: Net.LDAP.search, category: ldap, argument: filter, by_name: ldap }
  - {
      symbol: "Nokogiri.XML{,.parse,.Document.parse}",
      category: xml,
      when: { argument: all, matches: "NOENT|DTDLOAD" },
      unsure_when: { argument: 3, matches: '^(\?|[1-9]\d*)$' },
    }

sources:
  - { symbol: "SQL.Connection.{query,exec,exec_params,execute,get_first_row,get_first_value}", origin: stored }

sanitizers:
  - { symbol: "SQL.Connection.{escape,escape_string}", ensures: sql_escaped }
  - { symbol: "SQL.Connection.{escape_literal,quote_ident}", ensures: sql_literal }
  - { symbol: "*.quote", hinders: sql }
  # It keeps `*` as a wildcard.
  - { symbol: Net.LDAP.Filter.eq, hinders: ldap }
