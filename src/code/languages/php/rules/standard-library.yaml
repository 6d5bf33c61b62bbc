# PHP's arrays and text functions. Classes, functions and methods are written in lower case, with dots for backslashes.
# `filter_var($value, FILTER_X)` is the symbol `filter_var.FILTER_X`.
language: php

safe_types: [int, float, bool, datetime, datetimeimmutable, datetimeinterface]

builtins:
  - { symbol: "{count,sizeof,strlen,mb_strlen}", does: length }
  - { symbol: array_push, does: push }
  - { symbol: array_unshift, does: unshift }
  - { symbol: array_pop, does: pop }
  - { symbol: array_shift, does: shift }
  - { symbol: reset, does: first }
  - { symbol: end, does: last }
  - { symbol: "{current,next,prev}", does: element }
  - { symbol: array_slice, does: copy }
  - { symbol: array_keys, does: keys }
  - { symbol: array_values, does: values }
  - { symbol: "{shuffle,sort,rsort,usort}", does: shuffle }
  - { symbol: iterator_to_array, does: identity }
  - { symbol: "{in_array,array_key_exists,key_exists}", does: contained_in }
  - { symbol: str_contains, does: contains }
  - { symbol: "{strpos,stripos,mb_strpos,mb_stripos}", does: index_of }
  - { symbol: preg_match, does: matches }
  - { symbol: "{array_merge,array_replace,array_merge_recursive,array_replace_recursive}", does: combine }
  - { symbol: str_starts_with, does: starts_with }
  - { symbol: str_ends_with, does: ends_with }
  - { symbol: hash_equals, does: equals }
  - { symbol: array_map, does: map, order: [1, 0] }
  - { symbol: array_filter, does: filter }
  - { symbol: array_reduce, does: reduce }
  - { symbol: "{array_walk,array_walk_recursive}", does: each }
  - { symbol: "{implode,join}", does: join }
  - { symbol: explode, does: split, order: [1, 0] }
  - { symbol: sprintf, does: format }
  - { symbol: "{str_replace,str_ireplace}", does: replace, order: [2, 0, 1] }
  - { symbol: strval, does: to_text }
  - {
      symbol: "{intval,floatval,doubleval,abs,round,floor,ceil,intdiv,number_format,ord,crc32,strtotime,ip2long}",
      does: to_number,
    }
  - { symbol: "{strtoupper,mb_strtoupper}", does: upper }
  - { symbol: "{strtolower,mb_strtolower}", does: lower }
  - { symbol: closure.fromcallable, does: identity }

passes:
  - symbol: "{trim,ltrim,rtrim,chop,substr,mb_substr,ucfirst,lcfirst,ucwords,strrev,str_repeat,str_split,wordwrap,nl2br,strstr,stristr,strrchr,strtok}"
    from: 0
  - {
      symbol: "{array_reverse,array_unique,array_flip,array_column,array_diff,array_chunk,array_diff_key,array_intersect_key}",
      from: 0,
    }
  - { symbol: "{dirname,pathinfo,parse_url,utf8_encode,utf8_decode,mb_convert_encoding,serialize,min,max}" }
  - { symbol: "{strtr,str_pad,substr_replace,vsprintf,array_combine,array_fill,array_fill_keys,array_pad}" }
  - { symbol: "{preg_replace,preg_filter,preg_split,preg_grep,iconv}", from: [1, 2] }
  - { symbol: "{preg_match.output,preg_match_all.output}", from: 0 }
  - { symbol: "{getcwd,sys_get_temp_dir}" }
  - { symbol: realpath, traits: normalised }
  - symbol: "{urldecode,rawurldecode,base64_decode,hex2bin,json_decode,gzinflate,gzuncompress,str_rot13,parse_str.output,mb_parse_str.output}"
    from: 0
    restores: all
  - { symbol: "{html_entity_decode,htmlspecialchars_decode}", from: 0, restores: html }
  - { symbol: "{stripslashes,stripcslashes}", from: 0, restores: sql }
  - { symbol: "filter_var.FILTER_{DEFAULT,UNSAFE_RAW,VALIDATE_URL,SANITIZE_URL}" }

sanitizers:
  - symbol:
      - "{htmlspecialchars,htmlentities,strip_tags,json_encode}"
      - filter_var.FILTER_SANITIZE_{STRING,STRIPPED,SPECIAL_CHARS,FULL_SPECIAL_CHARS}
      - htmlpurifier.purify
    clears: html
  - { symbol: "filter_var.FILTER_{SANITIZE,VALIDATE}_EMAIL", clears: html }
  - { symbol: "{urlencode,rawurlencode,http_build_query,filter_var.FILTER_SANITIZE_ENCODED}", clears: all }
  - symbol:
      - "{md5,sha1,hash,hash_hmac,md5_file,sha1_file,hash_file,password_hash,crypt,bin2hex,base64_encode,dechex,uniqid,boolval}"
      - "{date,gmdate,time,mktime,rand,mt_rand,random_int,gettype,filesize,filemtime,array_sum,substr_count,php.upload}"
      - "{strcmp,strcasecmp,strrpos,is_array,is_string,file_exists,is_file,is_dir,password_verify,array_search}"
      - filter_var.FILTER_VALIDATE_{INT,FLOAT,BOOL,BOOLEAN,IP,MAC}
      - filter_var.FILTER_SANITIZE_NUMBER_{INT,FLOAT}
    clears: all
  # What is left when everything but letters, digits and a few harmless signs is removed.
  - symbol: preg_replace
    clears: all
    when: { matches: '^[/#~@!|](\[\^(a-z|a-f|0-9|\\[wd]|\\?[_-])+\]|(?-i:\\[WD]))[+*]?[/#~@!|][a-z]*$' }
  - symbol: preg_replace
    clears: [html, command, code, template, ldap, xpath]
    when: { matches: '^[/#~@!|]\[\^(a-z|a-f|0-9|\\[wd]|\\?[_.,@-])+\][+*]?[/#~@!|][a-z]*$' }
  - {
      symbol: "{preg_match.output,preg_match_all.output}",
      clears: all,
      when:
        {
          argument: 1,
          matches: '^[/#~@!|]([\w^$()+*?{},|-]|\[[\w-]+\])*(?-i:\\d([\w^$()+*?{},|-]|\\d)*)?[/#~@!|][a-z]*$',
        },
    }
  - { symbol: "{escapeshellarg,escapeshellcmd}", clears: command }
  - { symbol: basename, clears: [path, request] }
  - {
      symbol: pathinfo,
      clears: [path, request],
      when: { argument: 1, matches: "PATHINFO_(EXTENSION|FILENAME|BASENAME)" },
    }
  - { symbol: "{preg_quote,quotemeta}", clears: regex }
  - { symbol: ldap_escape, clears: ldap }
  - { symbol: var_export, clears: code }

guards:
  - symbol:
      - "{is_numeric,is_int,is_integer,is_float,is_bool,ctype_digit,ctype_alnum,ctype_alpha,ctype_xdigit,ctype_lower,ctype_upper}"
      - filter_var.FILTER_VALIDATE_{INT,FLOAT,MAC}
    clears: all
  - { symbol: filter_var.FILTER_VALIDATE_IP, clears: [command, code, sql, ldap, xpath, path, html] }
  - { symbol: filter_var.FILTER_VALIDATE_EMAIL, clears: html }
  - { symbol: is_string, clears: nosql }
