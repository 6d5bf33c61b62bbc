# Ruby's own containers and text functions, with Active Support's additions.
builtins:
  - { symbol: "{Array,Set,Kernel.Array,Array.wrap}", does: new_list }
  - { symbol: "{Hash,HashWithIndifferentAccess}", does: new_map }
  - { symbol: "{String,Kernel.String}", does: to_text }
  - { symbol: "Kernel.{Integer,Float,BigDecimal}", does: to_number }
  - { symbol: "Kernel.{format,sprintf}", does: format }
  - { symbol: "Kernel.{exit,abort}", does: exit }
  - { symbol: Proc, does: identity }
  - method: "{freeze,dup,clone,presence,to_a,to_h,to_hash,to_set,to_sym,to_unsafe_h,itself,compact,uniq,flatten,symbolize_keys,stringify_keys,with_indifferent_access,lazy,force_encoding}"
    does: identity
  - { method: "{to_i,to_f,to_d,to_r,id,round,floor,ceil,abs,to_date,to_time,to_datetime}", does: to_number }
  - { method: "{length,size}", does: length }
  - { method: "{to_s,to_str}", does: to_text }
  - { method: "{push,append,add}", on: list, does: push }
  - { method: "{unshift,prepend}", on: list, does: unshift }
  - { method: pop, on: list, does: pop }
  - { method: shift, on: list, does: shift }
  - { method: first, on: list, does: first }
  - { method: last, on: list, does: last }
  - { method: "{sample,min,max}", on: list, does: element }
  - { method: "{fetch,at}", on: [list, map], does: get }
  - { method: store, on: map, does: set }
  - { method: "merge!", on: map, does: merge }
  - { method: keys, on: map, does: keys }
  - { method: values, on: map, does: values }
  - { method: "{include?,member?,key?,has_key?}", does: contains }
  - { method: "in?", does: contained_in }
  - { method: "{each,each_pair,each_value,each_with_index,find_each}", does: each }
  - { method: "{map,collect}", does: map }
  - { method: "{flat_map,filter_map}", does: flat_map }
  - { method: "any?", does: any }
  - { method: "all?", does: all }
  - { method: "{select,filter}", on: [list, map], does: filter }
  - { method: "{find,detect}", on: list, does: find }
  - { method: "{inject,reduce}", order: [1, 0], does: reduce }
  - { method: "{then,yield_self}", does: then }
  - { method: join, on: list, does: join }
  - { method: split, on: text, does: split }
  - { method: gsub, on: text, does: replace }
  - { method: upcase, on: text, does: upper }
  - { method: downcase, on: text, does: lower }
  - { method: "{strip,lstrip,rstrip,chomp,squish,strip_heredoc}", on: text, does: trim }
  - { method: "{start_with?,starts_with?}", on: text, does: starts_with }
  - { method: "{end_with?,ends_with?}", on: text, does: ends_with }
  - { method: "{eql?,equal?}", does: equals }
  - { method: "{match,match?}", on: text, does: matched_by }
  - { symbol: "pattern.{match,match?}", does: matches }
  - { method: call, on: function, does: invoke }

sources:
  - { symbol: "{ARGV,ENV,STDIN,$stdin}", origin: local }
  # A file's content is not the input that chose the file.
  - { symbol: "{File,IO}.{read,readlines,binread}", origin: local }

passes:
  - {
      symbol: "{File.{join,dirname},Kernel.{URI,Pathname},Pathname,Pathname.join,URI.{parse,join},JSON.parse,Rails.root}",
    }
  - {
      symbol: "{File.{expand_path,realpath,absolute_path},Pathname.{expand_path,realpath,cleanpath}}",
      traits: normalised,
    }
  - {
      symbol: "{Base64.{decode64,strict_decode64,urlsafe_decode64},CGI.{unescape,unescapeHTML},URI.decode_www_form_component}",
      restores: all,
    }

sanitizers:
  - { symbol: "Shellwords.{escape,shellescape,join,shelljoin}", clears: command }
  - { symbol: "{File.basename,Pathname.basename,Zaru.sanitize!,ActiveStorage.Filename}", clears: path }
  - { symbol: "Regexp.{escape,quote,union}", clears: regex }
  - symbol: "{CGI.{escapeHTML,escape_html},ERB.Util.{h,html_escape,html_escape_once},Rack.Utils.escape_html,Sanitize.{fragment,clean},JSON.{generate,dump,pretty_generate}}"
    clears: html
  - symbol: "{CGI.escape,ERB.Util.{u,url_encode},URI.{encode_www_form,encode_www_form_component},Rack.Utils.escape,*.to_query}"
    clears: [html, path, request, redirect, command, sql]
  - symbol: "{*.{parameterize,hexdigest,strftime,iso8601},File.extname,{Date,Time,DateTime}.{parse,strptime},IPAddr,BCrypt.Password.create}"
    clears: all
  - { symbol: "Net.LDAP.Filter.{escape,equals}", clears: ldap }
