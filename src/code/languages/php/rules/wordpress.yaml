language: php

sources:
  - {
      symbol: "wp_rest_request.get_{param,params,json_params,body_params,query_params,url_params,file_params,body,header,headers}",
    }
  - { symbol: get_query_var }
  # Without an address of their own, these start from the request's.
  - { symbol: remove_query_arg, traits: [text, fixed_host], unless: { argument: 1, present: true } }
  - {
      symbol: add_query_arg,
      traits: [text, fixed_host],
      unless: [{ argument: 2, present: true }, { is: map }, { argument: 1, present: true }],
    }
  - symbol: ["wpdb.get_{results,row,col}", "get_{post,user,comment}_meta"]
    origin: stored

passes:
  - { symbol: "{wp_unslash,stripslashes_deep}", restores: sql }
  - { symbol: "{wp_slash,trailingslashit,untrailingslashit,wp_normalize_path,wpautop,wp_parse_args,__,_x}" }
  - { symbol: shortcode_atts, from: [0, 1] }
  - { symbol: wpdb.esc_like, from: [0, 1] }
  - { symbol: "{admin_url,home_url,site_url,network_admin_url,plugins_url,rest_url,get_permalink}", traits: fixed_host }
  # Values are bound, so only the query's own text can carry an injection.
  - { symbol: wpdb.prepare, from: 0 }

builtins:
  - { symbol: absint, does: to_number }
  - { symbol: "{wp_send_json,wp_send_json_success,wp_send_json_error,wp_die}", does: exit }

sanitizers:
  # These leave an entity that is already there.
  - { symbol: ["esc_{html,attr,xml,html__,attr__,html_x,attr_x}", wp_nonce_url], entities: '<>"''' }
  - { symbol: esc_textarea, entities: '<>&"''' }
  - { symbol: esc_js, entities: '<>"', ensures: single_escaped, hinders: html }
  - { symbol: esc_url, entities: '<>"'' ', ensures: web_address }
  - { symbol: [esc_url_raw, sanitize_url], without: '<>" ', ensures: web_address }
  - {
      symbol: "wp_{kses_post,kses_data,filter_kses,filter_post_kses,filter_nohtml_kses,strip_all_tags,trim_words}",
      ensures: markup,
    }
  - { symbol: wp_kses, hinders: html }
  - { symbol: wp_json_encode, ensures: [json, script_safe] }
  - { symbol: "sanitize_{text_field,textarea_field,user}", ensures: markup }
  - { symbol: sanitize_email, only: "!#$%&'*+/=?^`{|}~.@-" }
  - { symbol: sanitize_mime_type, only: "-+*./" }
  - { symbol: ["sanitize_{key,title,title_with_dashes,html_class}"], only: "-%" }
  - { symbol: "sanitize_hex_color{,_no_hash}", only: "#\n" }
  - { symbol: tag_escape, only: ":-" }
  - { symbol: sanitize_file_name, only: ".-@^", ensures: no_dot_dot }
  - { symbol: sanitize_sql_orderby, hinders: sql }
  - symbol: "{wp_parse_id_list,wp_create_nonce,wp_hash,checked,selected,disabled,number_format_i18n,size_format}"
    clears: all
  - { symbol: date_i18n, clears: all, spares: 0 }
  - { symbol: wp_validate_redirect, ensures: own_host }
  - { symbol: wp_basename, ensures: file_name }

guards:
  # It takes an absolute path, and one that ends in `../`.
  - { symbol: validate_file, hinders: path, on: false }
  # It keeps out most inner hosts, by a lookup that a later one need not agree with.
  - { symbol: wp_http_validate_url, hinders: request }
  - { symbol: is_email, only: "!#$%&'*+/=?^`{|}~.@-\n" }

sinks:
  - { symbol: "wpdb.{query,get_results,get_row,get_col,get_var}", category: sql, by_name: "(?i)db$" }
  # `wordpress.shortcode` is what a shortcode's handler returns.
  - { symbol: "{wp_die,_e,wordpress.shortcode}", category: html }
  - { symbol: wp_redirect, category: redirect }
  - { symbol: "wp_remote_{get,head,post,request,fopen}", category: request }
  - { symbol: "{wp_delete_file,load_template,get_template_part,locate_template}", category: path }
  - { symbol: maybe_unserialize, category: deserialize }
