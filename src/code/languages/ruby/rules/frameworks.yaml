# Rails and Sinatra.
aliases:
  - { symbol: "{ApplicationController,ActionController.API,ActionController.Metal}", is: ActionController.Base }
  - { symbol: ApplicationRecord, is: ActiveRecord.Base }
  - { symbol: ActionController.Base.helpers, is: ActionView }
  - { symbol: "{Sinatra.Application,Grape.API}", is: Sinatra.Base }
  - { symbol: ActionDispatch.Request, is: Rack.Request }

returns:
  - { symbol: "{ActionController.Base,Sinatra}.request", type: Rack.Request }
  - { symbol: "ActiveRecord.Base.{connection,lease_connection,with_connection}", type: ActiveRecord.Connection }
  - { symbol: ActionController.Base.respond_to, type: ActionController.MimeResponds.Collector }

calls_once:
  - ActionController.Base.respond_to
  - ActionController.MimeResponds.Collector.*
  - ActiveRecord.Base.transaction
  - "ActionView.{capture,content_for,content_tag,link_to,form_tag,form_for,form_with}"

sources:
  - { symbol: "{ActionController.Base,Sinatra,Sinatra.Base}.{params,cookies}" }
  - symbol:
      - "Rack.Request.{params,parameters,query_parameters,request_parameters,path_parameters,GET,POST,cookies,headers,env,get_header}"
      - "Rack.Request.{body,raw_post,query_string,user_agent}"
  - { symbol: "Rack.Request.{url,original_url,referer,referrer}", traits: fixed_host }
  - { symbol: "Rack.Request.{path,path_info,fullpath,original_fullpath}", traits: [fixed_host, own_path] }
  - symbol: "ActiveRecord.Base.{find,find_by,find_by!,find_by_sql,first,first!,last,take,all,where,order,includes,joins,pluck,find_each}"
    origin: stored
  # The same queries on an association, whose type is not known.
  - {
      symbol: "*.{find,find_by,find_by!,find_or_create_by,find_or_initialize_by,where}",
      origin: stored,
      when: { argument: all, present: true },
      unless: { is: function },
    }

sinks:
  # A hash of conditions is bound as parameters, and so is everything in a list after its first item.
  - symbol: "ActiveRecord.Base.{where,rewhere,not,having,find_by,find_by!,exists?,delete_by,destroy_by,update_all,delete_all,destroy_all}"
    category: sql
    shallow: true
    by_name: true
  - {
      symbol: "ActiveRecord.Base.{find_by_sql,count_by_sql,select,joins,from,lock}",
      category: sql,
      shallow: true,
      by_name: true,
    }
  - {
      symbol: "ActiveRecord.Base.{order,reorder,group,reselect,pluck}",
      category: sql,
      argument: [0, 1],
      shallow: true,
      by_name: true,
    }
  - { symbol: "ActiveRecord.Base.{count,sum,average,minimum,maximum}", category: sql, shallow: true }
  - {
      symbol: "ActiveRecord.Base.{where,having,find_by,update_all,find_by_sql,count_by_sql}",
      category: sql,
      field: "0",
      when: { is: list },
      by_name: true,
    }
  - { symbol: Arel.sql, category: sql }
  - symbol: "ActiveRecord.Connection.{execute,exec_query,exec_insert,exec_update,exec_delete,select_all,select_one,select_rows,select_value,select_values}"
    category: sql
    by_name: "conn"

  - {
      symbol: "ActionController.Base.{redirect_to,redirect_back_or_to}",
      category: redirect,
      shallow: true,
      unless: { argument: allow_other_host, equals: false },
    }
  - { symbol: Sinatra.redirect, category: redirect }
  - symbol: ["{ActionController.Base,Sinatra}.{headers,response,response.headers}.{Location,location,Refresh}"]
    category: redirect
    assigned: true
  - { symbol: Sinatra.headers, category: redirect, argument: [Location, location, Refresh, refresh] }
  - symbol: ["Sinatra.{headers,halt}", Rack.Response.new]
    category: redirect
    argument: last
    field: [Location, location, Refresh, refresh]
    when: { argument: last, matches: "[{,](location|refresh)=" }
  - { symbol: "{ActionController.Base,Sinatra}.send_file", category: path }
  - { symbol: ActionController.Base.render, category: path, argument: [file, template, partial, action] }
  - { symbol: ActionController.Base.render, category: path, when: { matches: '\.params\b' } }
  - { symbol: ActionController.Base.render, category: template, argument: inline }
  - { symbol: ActionController.Base.render, category: html, argument: text }
  - {
      symbol: ActionController.Base.render,
      category: html,
      argument: [body, plain],
      when: { argument: content_type, matches: "html|svg" },
      unsure_when: { argument: content_type, matches: /xml },
    }
  - {
      symbol: "{String.html_safe,ActionView.{raw,safe_concat,javascript_tag},ActiveSupport.SafeBuffer}",
      category: html,
    }
  # A link's address can be `javascript:`, which escaping leaves as it is.
  - {
      symbol: ActionView.link_to,
      category: html,
      argument: 1,
      safe_when: [number, fixed_host],
      when: { argument: 1, matches: '\.params\.' },
    }
  - {
      symbol: "ActionView.{content_tag,tag,tag.a}",
      category: html,
      argument: href,
      safe_when: [number, fixed_host],
      when: { argument: href, matches: '\.params\.' },
    }
  - { symbol: "Sinatra.{erb,haml,slim,liquid}", category: template }
  - { symbol: Sinatra.view, category: path }
  - { symbol: "Sinatra.{body,halt}", category: html, argument: last, when: { argument: last, is: text } }
  - {
      symbol: "Sinatra.{body,halt}",
      category: html,
      argument: last,
      when: { argument: last, matches: '^Sinatra\.params\.' },
    }
  - { symbol: ERB.output, category: html, flag: erb_unescaped }
  - { symbol: ERB.output_inverted, category: html, flag: erb_escaped }
  - { symbol: ERB.output_placed, category: html, flag: erb_escaped, confidence: low, severity: medium }

sanitizers:
  - symbol: "ActiveRecord.Base.{sanitize_sql,sanitize_sql_array,sanitize_sql_for_conditions,sanitize_sql_for_assignment}"
    template: sql
  - { symbol: "ActiveRecord.Connection.{quote,quote_column_name,quote_table_name}", ensures: sql_literal }
  - { symbol: ActiveRecord.Connection.quote_string, ensures: sql_escaped }
  # One flaw is reported once, where it enters the SQL or the page.
  - { symbol: Arel.sql, judged: sql }
  - {
      symbol: "{String.html_safe,ActionView.raw,Sinatra.{json,erb,haml,slim},ActionController.Base.render}",
      judged: html,
    }
  - { symbol: "ActionView.{h,html_escape}", entities: '<>&"''' }
  - { symbol: ActionView.strip_tags, entities: "<>" }
  - { symbol: "ActionView.{j,escape_javascript}", ensures: [single_escaped, double_escaped, script_safe] }
  - { symbol: ActionView.json_escape, without: "<>&" }
  - symbol: &cleaners "ActionView.{sanitize,simple_format,content_tag}"
    ensures: markup
    unless: &options { argument: [3, tags, attributes, scrubber, sanitize, href, src], present: true }
  - { symbol: *cleaners, hinders: html, when: *options }
  - { symbol: ActionView.link_to, hinders: html }
  # Rails escapes `<` in what `to_json` gives, and Ruby alone does not.
  - { symbol: Object.to_json, ensures: json, hinders: html }
  - symbol: ActionController.Base.route_helper
    without: "<>\" \n"
    ensures: [own_host, rooted]
    unless: &host { argument: [host, domain, subdomain, protocol, script_name], present: true }
  # Given text, `url_for` gives that text.
  - symbol: ActionController.Base.url_for
    without: "<>\" \n"
    ensures: [own_host, rooted]
    unless: [*host, { present: true }]
  - { symbol: ActionController.Base.url_from, hinders: [redirect, request] }
  - { symbol: "{ActionController.Base.cookies.{signed,encrypted},*.tempfile}", unrelated: path }
  # A redirect to a record goes to that record's page.
  - { symbol: "*.{create,create!,build}", unrelated: redirect }

renders:
  - { symbol: ActionView.template, template: [0, 1, 2], context: locals }
