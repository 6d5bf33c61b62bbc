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
  - { symbol: "{apply_filters,wpdb.esc_like}", from: [0, 1] }
  - { symbol: "{admin_url,home_url,site_url,network_admin_url,plugins_url,rest_url,get_permalink}", traits: fixed_host }
  # Values are bound, so only the query's own text can carry an injection.
  - { symbol: wpdb.prepare, from: 0 }

builtins:
  - { symbol: absint, does: to_number }
  - { symbol: "{wp_send_json,wp_send_json_success,wp_send_json_error,wp_die}", does: exit }

sanitizers:
  - symbol:
      - esc_{html,attr,js,textarea,url,url_raw,xml,html__,attr__,html_x,attr_x}
      - wp_{kses,kses_post,kses_data,filter_kses,filter_post_kses,filter_nohtml_kses,strip_all_tags,json_encode,trim_words,nonce_url}
      - sanitize_{text_field,textarea_field,email,user,url,mime_type}
    clears: html
  - symbol:
      - sanitize_{key,title,title_with_dashes,html_class,hex_color,hex_color_no_hash,file_name,sql_orderby}
      - "{tag_escape,wp_parse_id_list,wp_create_nonce,wp_hash,wp_hash_password,checked,selected,disabled,number_format_i18n,date_i18n,size_format}"
    clears: all
  - { symbol: wp_validate_redirect, clears: redirect }
  - { symbol: wp_basename, clears: path }

guards:
  - { symbol: validate_file, clears: path, on: false }
  - { symbol: wp_http_validate_url, clears: request }
  - { symbol: is_email, clears: html }

sinks:
  - { symbol: "wpdb.{query,get_results,get_row,get_col,get_var}", category: sql, by_name: "(?i)db$" }
  # `wordpress.shortcode` is what a shortcode's handler returns.
  - { symbol: "{wp_die,_e,wordpress.shortcode}", category: html }
  - { symbol: wp_redirect, category: redirect }
  - { symbol: "wp_remote_{get,head,post,request,fopen}", category: request }
  - { symbol: "{wp_delete_file,load_template,get_template_part,locate_template}", category: path }
  - { symbol: maybe_unserialize, category: deserialize }
