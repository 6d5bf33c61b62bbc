// PHP needs its extensions intl, ldap, mbstring, mysqli, pgsql and sqlite3.
import { unpack } from '../debian.mjs';

export const php = {
  name: 'php',
  language: 'php',
  usesDatabases: true,
  install: unpack(
    'wordpress php-symfony-string php-symfony-translation-contracts php-voku-portable-ascii ' +
      'php-illuminate-support php-illuminate-collections php-illuminate-macroable php-illuminate-contracts',
  ),
  run: 'php -d include_path=usr/share/php -d error_reporting=85 -d display_errors=stderr main.php',
  program: (codes) => ({
    'main.php': `<?php
spl_autoload_register(function ($class) {
  $path = strtr($class, '\\\\', '/') . '.php';
  (include_once $path) || include_once str_replace('Support', 'Collections', $path);
});
foreach (['Illuminate/Macroable/Traits/Macroable', 'Illuminate/Collections/helpers', 'Illuminate/Support/helpers'] as $file) require "$file.php";
foreach (['ABSPATH' => 'usr/share/wordpress/', 'WPINC' => 'wp-includes', 'WP_DEBUG' => false, 'WP_CONTENT_DIR' => '.'] as $name => $value) define($name, $value);
foreach (['KB', 'MB', 'GB', 'TB', 'PB', 'EB', 'ZB', 'YB'] as $power => $unit) define("{$unit}_IN_BYTES", 1024 ** ($power + 1));
define('DAY_IN_SECONDS', 86400);
define('HOUR_IN_SECONDS', 3600);
function wp_get_current_user() { return (object) ['ID' => 1]; }
function wp_get_session_token() { return ''; }
function wp_salt() { return 'salt'; }
function current_user_can() { return false; }
foreach (explode(' ', 'load plugin compat functions formatting kses pomo/mo l10n class-wp-textdomain-registry class-wp-locale http link-template general-template class-wp-error class-wpdb pluggable') as $file)
  require_once ABSPATH . WPINC . "/$file.php";
$options = ['blog_charset' => 'UTF-8', 'home' => 'https://own.test', 'siteurl' => 'https://own.test', 'WPLANG' => '', 'timezone_string' => 'UTC'];
foreach ($options as $name => $value) add_filter("pre_option_$name", fn () => $value);
$wp_textdomain_registry = new WP_Textdomain_Registry();
$wp_locale = new WP_Locale();
mkdir(dirname(getenv('TRIAL_MYSQL')) . '/mysql/trial');
$wpdb = new wpdb('trial', '', 'trial', 'localhost:' . getenv('TRIAL_MYSQL'));
$mysql = new mysqli('localhost', 'trial', '', '', 0, getenv('TRIAL_MYSQL'));
$pg = pg_connect(getenv('TRIAL_POSTGRES'));
function matched($match, $x) { $match('/([a-z]+)-?(\\\\d*)/', $x, $found); return preg_replace('/[][",]/', '', json_encode($found)); }
function written($x) { file_put_contents('file', $x); return 'file'; }
$calls = [${codes.map((code) => `fn ($x) => ${code}`).join(',\n')}];
foreach (file('inputs', FILE_IGNORE_NEW_LINES) as $j => $line) foreach ($calls as $i => $call) try {
  $out = $call(hex2bin($line));
  echo "\\n= $i $j ", bin2hex(is_array($out) ? implode($out) : (string) $out), "\\n";
} catch (Throwable) {}`,
  }),
  sanitizers: {
    '{addslashes,esc_sql,e,htmlspecialchars,htmlentities,strip_tags,json_encode,urlencode,rawurlencode,base64_encode}':
      '$S($x)',
    '{md5,sha1,bin2hex,boolval,gettype,is_array,is_string,file_exists,is_file,is_dir,escapeshellarg,basename}':
      '$S($x)',
    '{is_object,is_scalar,is_iterable,is_countable,is_resource,is_callable,function_exists}': '$S($x)',
    '{method_exists,property_exists}': '$S($x, $x)',
    '{preg_quote,ldap_escape}': '$S($x)',
    'mysqli_{real_,}escape_string': '$S($mysql, $x)',
    '*.{real_,}escape_string': '$mysql->$N($x)',
    'wpdb.{_real_escape,_escape}': '$wpdb->$N($x)',
    '*.escapestring': 'SQLite3::escapeString($x)',
    'pg_escape_{string,literal,identifier}': '$S($pg, $x)',
    'pdo.quote': "(new PDO('sqlite::memory:'))->quote($x)",
    '{illuminate.support.js,js}.from': 'Illuminate\\Support\\Js::from($x)',
    '{illuminate.support.str,str}.slug': 'Illuminate\\Support\\Str::slug($x)',
    '{illuminate.support.str,str}.random': 'Illuminate\\Support\\Str::random(strlen($x))',
    'symfony.component.string.slugger.sluggerinterface.slug':
      '(new Symfony\\Component\\String\\Slugger\\AsciiSlugger())->slug($x)',
    '{htmlspecialchars,htmlentities} when ENT_QUOTES': '$S($x, ENT_QUOTES)',
    '{htmlspecialchars,htmlentities} when ENT_COMPAT': '$S($x, ENT_COMPAT)',
    'json_encode when JSON_HEX_TAG': '$S($x, JSON_HEX_TAG)',
    'json_encode when JSON_HEX_APOS': '$S($x, JSON_HEX_APOS)',
    'filter_var.FILTER_SANITIZE_{SPECIAL_CHARS,FULL_SPECIAL_CHARS,STRING,STRIPPED,EMAIL,ENCODED,NUMBER_INT,NUMBER_FLOAT}':
      'filter_var($x, $N)',
    'filter_var.FILTER_VALIDATE_{INT,FLOAT,BOOL,BOOLEAN,MAC,IP}': 'filter_var($x, $N)',
    http_build_query: '$S([$x => [$x, $x]])',
    '{md5_file,sha1_file,filesize,filemtime}': '$S(written($x))',
    hash: "$S('sha1', $x)",
    hash_hmac: "$S('sha1', $x, $x)",
    hash_file: "$S('sha1', written($x))",
    password_hash: "$S($x, PASSWORD_BCRYPT, ['cost' => 4])",
    '{dechex,mktime,number_format_i18n,size_format}': '$S($x)',
    time: '$S()',
    '{rand,mt_rand,random_int}': '$S(0, $x)',
    array_sum: '$S([$x])',
    '{substr_count,strcmp,strcasecmp,strrpos,password_verify,crypt}': "$S($x, 'zq')",
    '{date,gmdate,date_i18n}': "$S('c', $x)",
    array_search: '$S($x, [$x])',
    '{preg_match,preg_match_all}.output when matches': "matched('$F', $x)",
    'pathinfo when PATHINFO': '$S($x, PATHINFO_EXTENSION) . $S($x, PATHINFO_FILENAME) . $S($x, PATHINFO_BASENAME)',
    'esc_{html,attr,xml,html__,attr__,textarea,js,url,url_raw}': '$S($x)',
    'esc_{html,attr}_x': "$S($x, 'a')",
    'wp_{kses_post,kses_data,filter_kses,filter_post_kses,filter_nohtml_kses,strip_all_tags,trim_words,json_encode}':
      '$S($x)',
    'wp_{nonce_url,parse_id_list,create_nonce,hash,validate_redirect,basename}': '$S($x)',
    'sanitize_{url,text_field,textarea_field,user,email,mime_type,key,title_with_dashes,html_class,file_name}':
      '$S($x)',
    '{sanitize_hex_color{,_no_hash},tag_escape}': '$S($x)',
    sanitize_title: "sanitize_title_with_dashes($S($x), '', 'save')",
    '{checked,selected,disabled}': '$S($x, $x, false)',
  },
  guards: {
    '{is_numeric,ctype_{digit,xdigit,alnum,alpha,lower,upper}}': '$S($x)',
    'is_{int,integer,float,bool}': '$S($x) || $S(json_decode($x)) || $S(is_numeric($x) ? $x / 2 : $x)',
    'filter_var.FILTER_VALIDATE_{INT,FLOAT,MAC,IP}': 'filter_var($x, $N) !== false',
    is_string: '$S(json_decode($x) ?? $x)',
    is_email: '$S($x) !== false',
  },
};
