# Ruby's own containers and text functions, with Active Support's additions.
builtins:
  - { symbol: "Object.{send,send_or_message}", does: reflect }
  - { symbol: "{Array,Kernel.Array,Array.wrap}", does: new_list }
  - { symbol: Set, does: new_set }
  - { symbol: Hash, arguments: 0, does: new_map }
  - { symbol: HashWithIndifferentAccess, does: new_map }
  - { symbol: "{String,Kernel.String}", does: to_text }
  - { symbol: "Kernel.{Integer,Float,BigDecimal}", does: to_number }
  - { symbol: "Kernel.{format,sprintf}", does: format }
  - { symbol: "Kernel.{exit,abort}", does: exit }
  - { symbol: Proc, does: identity }
  - method: "{freeze,to_hash,to_unsafe_h,itself,force_encoding}"
    does: identity
  - { method: "{to_i,to_f,to_d,to_r,id,round,floor,ceil,abs,to_date,to_time,to_datetime}", does: to_number }
  - { method: "{length,size}", does: length }
  - { method: "{presence,to_sym}", does: roughly }
  - { method: "{dup,clone,symbolize_keys,stringify_keys,with_indifferent_access}", does: copy }
  - { method: "{compact,uniq,flatten}", does: rearranged }
  - { method: "{to_set,lazy}", on: list, does: new_set }
  - { method: to_a, does: items }
  - { method: to_h, does: to_map }
  - { method: chr, does: from_code }
  - { method: "{to_s,to_str}", does: to_text }
  - { method: "{push,append,add}", on: list, does: push }
  - { method: "{unshift,prepend}", on: list, does: unshift }
  - { method: pop, on: list, arguments: 0, does: pop }
  - { method: shift, on: list, arguments: 0, does: shift }
  - { method: first, on: list, does: first }
  - { method: last, on: list, does: last }
  - { method: "{sample,min,max}", on: list, arguments: 0, does: element }
  - { method: permit, on: any, does: pick }
  - { method: "{fetch,at}", on: [list, map], does: get }
  - { method: store, on: map, does: set, gives: status }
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
  - { method: sub, on: text, does: replace_first }
  - { method: upcase, on: text, does: upper }
  - { method: downcase, on: text, does: lower }
  - { method: strip, on: text, does: trim }
  - { method: "{lstrip,rstrip,chomp,squish,strip_heredoc}", on: text, does: trim, gives: roughly }
  - { method: "{start_with?,starts_with?}", on: text, does: starts_with }
  - { method: "{end_with?,ends_with?}", on: text, does: ends_with }
  - { method: "eql?", does: equals }
  - { method: "equal?", does: equals, gives: roughly }
  - { method: "{match,match?}", on: text, does: matched_by }
  - { symbol: "pattern.{match,match?}", does: matches }
  - { method: call, on: function, does: invoke }

sources:
  - { symbol: "{ARGV,ENV,STDIN,$stdin}", origin: local }
  # A file's content is not the input that chose the file.
  - { symbol: "{File,IO}.{read,readlines,binread}", origin: local }

passes:
  - { symbol: "{File.dirname,Kernel.{URI,Pathname},Pathname,URI.{parse,join},JSON.parse,Rails.root}" }
  - { symbol: File.join, joins: relative }
  - { symbol: Pathname.join, joins: restarting }
  - { symbol: File.SEPARATOR, separator: true }
  - symbol: "{File.{realpath,absolute_path},Pathname.{realpath,cleanpath}}"
    traits: [normalised, text]
  # A leading `~` names a home folder.
  - { symbol: "{File,Pathname}.expand_path", traits: [normalised, text], may_decode: true }
  - {
      symbol: "{Base64.{decode64,strict_decode64,urlsafe_decode64},CGI.{unescape,unescapeHTML},URI.decode_www_form_component}",
      restores: all,
    }

sanitizers:
  - { symbol: "Shellwords.{escape,shellescape,join,shelljoin}", ensures: shell_word }
  - { symbol: "{File.basename,Pathname.basename}", ensures: file_name }
  - { symbol: File.extname, ensures: [file_name, no_dot_dot], without: / }
  - { symbol: "{Zaru.sanitize!,ActiveStorage.Filename}", hinders: path }
  - { symbol: "Regexp.{escape,quote,union}", clears: regex }
  - { symbol: "{CGI.{escapeHTML,escape_html},ERB.Util.{h,html_escape},Rack.Utils.escape_html}", entities: '<>&"''' }
  - { symbol: ERB.Util.html_escape_once, entities: '<>"''' }
  - { symbol: "Sanitize.{fragment,clean}", ensures: markup, unless: &config { argument: [1, elements], present: true } }
  - { symbol: "Sanitize.{fragment,clean}", hinders: html, when: *config }
  - { symbol: "JSON.{generate,dump,pretty_generate}", ensures: json }
  - { symbol: "{CGI.escape,ERB.Util.{u,url_encode},URI.encode_www_form_component,Rack.Utils.escape}", only: "-.~*%+" }
  - { symbol: "{URI.encode_www_form,*.to_query}", only: "-.~*%+=&" }
  - { symbol: "*.parameterize", only: "-", spares: separator }
  - { symbol: IPAddr, only: ".:%", ensures: no_dot_dot }
  - { symbol: "{*.{hexdigest,iso8601},{Date,Time,DateTime}.{parse,strptime},BCrypt.Password.create}", clears: all }
  - { symbol: "*.strftime", clears: all, spares: 0 }
  - { symbol: "Net.LDAP.Filter.{escape,equals}", without: "()*" }
