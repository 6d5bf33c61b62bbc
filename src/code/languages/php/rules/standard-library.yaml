# PHP's arrays and text functions. Classes, functions and methods are written in lower case, with dots for backslashes.
# `filter_var($value, FILTER_X)` is the symbol `filter_var.FILTER_X`.
language: php

safe_types: [int, float, bool, datetime, datetimeimmutable, datetimeinterface]

builtins:
  - { symbol: "{count,sizeof,strlen,mb_strlen}", does: length }
  - { symbol: array_push, does: push, gives: status }
  - { symbol: array_unshift, does: unshift, gives: status }
  - { symbol: array_pop, does: pop }
  - { symbol: array_shift, does: shift }
  - { symbol: reset, does: first }
  - { symbol: end, does: last }
  - { symbol: "{current,next,prev}", does: element }
  - { symbol: chr, does: from_code }
  - { symbol: array_keys, arguments: 1, does: keys }
  - { symbol: array_values, does: values }
  - { symbol: "{shuffle,sort,rsort,usort}", does: shuffle, gives: status }
  - { symbol: iterator_to_array, does: items }
  - { symbol: in_array, does: contained_in }
  - { symbol: "{array_key_exists,key_exists}", does: contained_in, gives: roughly }
  - { symbol: str_contains, does: contains }
  - { symbol: "{strpos,mb_strpos}", does: position_of }
  - { symbol: "{stripos,mb_stripos}", does: position_of, gives: roughly }
  - { symbol: preg_match, does: matches }
  - { symbol: array_merge, does: combine }
  - { symbol: "{array_replace,array_replace_recursive}", does: combine, gives: roughly }
  - { symbol: str_starts_with, does: starts_with }
  - { symbol: str_ends_with, does: ends_with }
  - { symbol: hash_equals, does: equals }
  - { symbol: array_map, does: map, order: [1, 0] }
  - { symbol: array_filter, does: filter }
  - { symbol: array_reduce, does: reduce }
  - { symbol: "{array_walk,array_walk_recursive}", does: each }
  - { symbol: "{implode,join}", does: join }
  - { symbol: explode, does: split, order: [1, 0] }
  - { symbol: explode, does: split, order: [1, 0, 2], arguments: [3] }
  - { symbol: sprintf, does: format }
  - { symbol: str_replace, does: replace, order: [2, 0, 1] }
  - { symbol: str_ireplace, does: replace, order: [2, 0, 1], gives: roughly }
  - { symbol: preg_replace, does: replace_pattern, order: [2, 0, 1, 3] }
  - { symbol: strval, does: to_text }
  - {
      symbol: "{intval,floatval,doubleval,abs,round,floor,ceil,intdiv,number_format,ord,crc32,strtotime,ip2long}",
      does: to_number,
    }
  - { symbol: "{strtoupper,mb_strtoupper}", does: upper }
  - { symbol: "{strtolower,mb_strtolower}", does: lower }
  - { symbol: closure.fromcallable, does: identity }

passes:
  - { symbol: is_callable, from: 0, into: 2 }
  - symbol: "{trim,ltrim,rtrim,chop,substr,mb_substr,ucfirst,lcfirst,ucwords,strrev,str_repeat,str_split,wordwrap,nl2br,strstr,stristr,strrchr}"
    from: 0
  - {
      symbol: "{array_slice,array_reverse,array_unique,array_flip,array_column,array_diff,array_chunk,array_diff_key,array_intersect_key}",
      from: 0,
    }
  - { symbol: "{dirname,pathinfo,parse_url,utf8_encode,serialize,min,max,uniqid}" }
  - { symbol: "{utf8_decode,mb_convert_encoding,iconv}", may_decode: true }
  - {
      symbol: "{array_merge_recursive,strtr,str_pad,substr_replace,vsprintf,array_combine,array_fill,array_fill_keys,array_pad}",
    }
  - { symbol: "{preg_replace,preg_filter,preg_split,preg_grep}", from: [1, 2] }
  - { symbol: "{preg_match.output,preg_match_all.output}", from: 0 }
  - { symbol: "{getcwd,sys_get_temp_dir}" }
  - { symbol: realpath, traits: [normalised, text] }
  - { symbol: DIRECTORY_SEPARATOR, separator: true }
  - symbol: "{urldecode,rawurldecode,base64_decode,hex2bin,json_decode,gzinflate,gzuncompress,str_rot13,stripcslashes,parse_str.output,mb_parse_str.output}"
    from: 0
    restores: all
  - { symbol: "{html_entity_decode,htmlspecialchars_decode}", from: 0, restores: html }
  - { symbol: stripslashes, from: 0, restores: sql }
  - { symbol: "filter_var.FILTER_{DEFAULT,UNSAFE_RAW,VALIDATE_URL,SANITIZE_URL,VALIDATE_EMAIL}" }

sanitizers:
  # Which quotes are escaped depends on the flags, and their default changed in PHP 8.1.
  - { symbol: &escapers "{htmlspecialchars,htmlentities}", entities: "<>&" }
  - {
      symbol: *escapers,
      entities: '"',
      ensures: quotes_by_version,
      unless: &flags { argument: [1, flags], present: true },
    }
  - { symbol: *escapers, entities: "'", unless: [*flags, { older: { package: php, than: "8.1" } }] }
  - { symbol: *escapers, entities: '"''', when: { argument: [1, flags], matches: ENT_QUOTES } }
  - { symbol: *escapers, entities: '"', when: { argument: [1, flags], matches: ENT_COMPAT } }
  - { symbol: *escapers, hinders: html, when: *flags, unless: { argument: [1, flags], matches: ENT_ } }
  - { symbol: "filter_var.FILTER_SANITIZE_{SPECIAL_CHARS,FULL_SPECIAL_CHARS}", entities: '<>"''' }
  - { symbol: "filter_var.FILTER_SANITIZE_{STRING,STRIPPED}", entities: '<"''' }
  - { symbol: filter_var.FILTER_SANITIZE_EMAIL, only: "!#$%&'*+-=?^`{|}~@.[]" }
  - { symbol: strip_tags, ensures: markup, unless: &second { argument: 1, present: true } }
  # The tags that are allowed keep their attributes.
  - { symbol: strip_tags, hinders: html, when: *second }
  # What it allows is set in its configuration.
  - { symbol: htmlpurifier.purify, hinders: html }
  - { symbol: json_encode, ensures: json }
  - { symbol: json_encode, ensures: script_safe, unless: { argument: 1, matches: UNESCAPED_SLASHES } }
  - { symbol: json_encode, without: "<>", when: { argument: 1, matches: JSON_HEX_TAG } }
  - { symbol: json_encode, without: "'", when: { argument: 1, matches: JSON_HEX_APOS } }
  - { symbol: "{urlencode,rawurlencode,filter_var.FILTER_SANITIZE_ENCODED}", only: "-.~%+" }
  - { symbol: http_build_query, only: "-.~%+=&" }
  - { symbol: base64_encode, only: "+/=" }
  # A digest in raw bytes can hold a quote.
  - { symbol: "{md5,sha1,md5_file,sha1_file}", clears: all, unless: { argument: [1, binary], equals: true } }
  - { symbol: "{hash,hash_hmac,hash_file}", clears: all, unless: { argument: [2, 3, binary], equals: true } }
  - symbol:
      - "{password_hash,bin2hex,dechex,boolval,time,mktime,rand,mt_rand,random_int,gettype,filesize,filemtime}"
      - "{array_sum,substr_count,strcmp,strcasecmp,strrpos,is_array,is_string,file_exists,is_file,is_dir,password_verify}"
      - "{is_object,is_scalar,is_iterable,is_countable,is_resource,function_exists,method_exists,property_exists}"
      - filter_var.FILTER_VALIDATE_{INT,FLOAT,BOOL,BOOLEAN,MAC}
      - filter_var.FILTER_SANITIZE_NUMBER_{INT,FLOAT}
    clears: all
  - {
      symbol: php.upload,
      clears: all,
      source: "php-src, main/rfc1867.c, which makes up tmp_name and counts size and error",
    }
  # Its third argument is filled with the name that it was given.
  - { symbol: is_callable, clears: all, unless: { argument: [2, callable_name], present: true } }
  # A format, a salt and the keys of a list show in the result.
  - { symbol: "{date,gmdate}", clears: all, spares: 0 }
  - { symbol: "{crypt,array_search}", clears: all, spares: 1 }
  - { symbol: filter_var.FILTER_VALIDATE_IP, only: ".:", ensures: no_dot_dot }
  - symbol: "{preg_match.output,preg_match_all.output}"
    only: ",-"
    when:
      argument: 1
      matches: '^[/#~@!|]([\w^$()+*?{},|-]|\[[\w-]+\])*(?-i:\\d([\w^$()+*?{},|-]|\\d)*)?[/#~@!|][a-z]*$'
    unless: { argument: 1, matches: "(?-i:[A-Z0-9]-[a-z_]|[0-9]-[A-Z])" }
  - { symbol: escapeshellarg, ensures: shell_word }
  # It leaves spaces and paired quotes, and so any number of arguments.
  - { symbol: escapeshellcmd, hinders: command }
  - { symbol: basename, ensures: file_name, without: / }
  - symbol: pathinfo
    ensures: file_name
    without: /
    when: { argument: 1, matches: "PATHINFO_(EXTENSION|FILENAME|BASENAME)" }
  - { symbol: preg_quote, clears: regex }
  # It leaves `|` and braces.
  - { symbol: quotemeta, hinders: regex }
  - { symbol: ldap_escape, without: "()*", unless: &dn { argument: 2, matches: "^LDAP_ESCAPE_DN$" } }
  - { symbol: ldap_escape, hinders: ldap, when: *dn }

guards:
  - symbol:
      - "{is_numeric,is_int,is_integer,is_float,is_bool,ctype_digit,ctype_xdigit}"
      - filter_var.FILTER_VALIDATE_{INT,FLOAT,MAC}
    clears: all
  - { symbol: "ctype_{alnum,alpha,lower,upper}", only: "" }
  - { symbol: filter_var.FILTER_VALIDATE_IP, only: ".:", ensures: no_dot_dot }
  - { symbol: is_string, ensures: no_operators }
