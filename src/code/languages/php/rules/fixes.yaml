# What to call instead. The first entry that fits a finding is added to its fix.
language: php

fixes:
  - category: command
    matches: '^symfony\.'
    advice: >-
      For example, `new Process(['convert', '--', $name])`.
  - category: command
    matches: '^laravel\.'
    advice: >-
      For example, `Process::run(['convert', '--', $name])`.
  - category: command
    matches: '^(mb_send_)?mail\s'
    advice: >-
      Keep the fifth argument, which goes to sendmail, constant.
  - category: command
    advice: >-
      For example, `proc_open(['convert', '--', $name], $spec, $pipes)`, or `escapeshellarg($name)` in a shell line.
  - category: code
    advice: >-
      Use `json_decode($text, true)` for data, or `match` to choose a file or a function.
  - category: sql
    matches: '^ci_controller\.'
    advice: >-
      For example, `$this->db->query('… WHERE id = ?', [$id])`.
  - category: sql
    matches: '^yii\.'
    advice: >-
      For example, `createCommand('… WHERE id = :id')->bindValue(':id', $id)`.
  - category: sql
    matches: '^\S*(laravel|illuminate)'
    advice: >-
      For example, `whereRaw('id = ?', [$id])` or `DB::select('… WHERE id = ?', [$id])`.
  - category: sql
    matches: '^\S*wpdb'
    advice: >-
      For example, `$wpdb->prepare('… WHERE id = %d', $id)`.
  - category: sql
    matches: '^\S*mysqli'
    advice: >-
      For example, `$db->execute_query('… WHERE id = ?', [$id])` from PHP 8.2, or `prepare` and `bind_param`.
  - category: sql
    matches: "^pg_"
    advice: >-
      For example, `pg_query_params($connection, '… WHERE id = $1', [$id])`.
  - category: sql
    matches: "^sqlsrv_"
    advice: >-
      For example, `sqlsrv_query($connection, '… WHERE id = ?', [$id])`.
  - category: sql
    matches: "^oci_"
    advice: >-
      Write `:id` in the text, and call `oci_bind_by_name($statement, ':id', $id)`.
  - category: sql
    matches: "^odbc_"
    advice: >-
      For example, `odbc_execute(odbc_prepare($connection, '… WHERE id = ?'), [$id])`.
  - category: sql
    matches: '^sqlite3\.'
    advice: >-
      Write `:id` in the text of `prepare`, and call `$statement->bindValue(':id', $id)`.
  - category: sql
    matches: '^doctrine\.'
    advice: >-
      For example, `executeQuery('… WHERE id = ?', [$id])`, or `:id` and `setParameter('id', $id)` in a builder or DQL.
  - category: sql
    advice: >-
      For example, `$pdo->prepare('… WHERE id = ?')->execute([$id])`.
  - category: ldap
    advice: >-
      Use `ldap_escape($value, '', LDAP_ESCAPE_FILTER)`.
  - category: path
    matches: '^(include|require)(_once)?\s'
    advice: >-
      Better still, choose the file from an array of your own: `include $pages[$name] ?? 'home.php'`.
  - category: path
    advice: >-
      For example, `$full = realpath("$root/$name")`, and go on only if `str_starts_with($full, "$root/")`.
  - category: request
    advice: >-
      For example, `'https://api.example.com/' . rawurlencode($name)`.
  - category: redirect
    matches: '^\S*wp_'
    advice: >-
      Use `wp_safe_redirect($to)`.
  - category: redirect
    advice: >-
      For example, look the target up in an array of your own paths: `$targets[$name] ?? '/'`.
  - category: html
    matches: '\.blade\.php$'
    advice: >-
      Write `{{ $value }}` in place of `{!! $value !!}`.
  - category: html
    advice: >-
      For example, `htmlspecialchars($value, ENT_QUOTES)`.
  - category: deserialize
    advice: >-
      Use `json_decode($text, true)`, or pass `['allowed_classes' => false]`.
  - category: xml
    advice: >-
      Leave out `LIBXML_NOENT` and `LIBXML_DTDLOAD`.
  - category: regex
    advice: >-
      Use `preg_quote($text, '/')`.
  - category: [weak_random, predictable_value]
    advice: >-
      For example, `bin2hex(random_bytes(32))`, or `random_int(0, 999999)` for a code.
  - category: weak_hash
    advice: >-
      For example, `hash('sha256', $data)`.
  - category: [fast_hash, clear_password]
    advice: >-
      For example, `password_hash($password, PASSWORD_DEFAULT)`, checked with `password_verify`.
  - category: hard_coded_secret
    advice: >-
      For example, read `getenv('SECRET_KEY')`, and stop if it is not set.
  - category: tls_off
    advice: >-
      For example, `curl_setopt($curl, CURLOPT_CAINFO, 'ca.pem')`, or `'verify' => 'ca.pem'` in Guzzle.
  - category: weak_cipher
    advice: >-
      For example, `openssl_encrypt($data, 'aes-256-gcm', $key, OPENSSL_RAW_DATA, $nonce, $tag)`.
  - category: [insecure_cookie, script_cookie]
    advice: >-
      For example, `setcookie($name, $value, ['secure' => true, 'httponly' => true])`.
  - category: debug_mode
    matches: '^display_errors\s'
    advice: >-
      For example, `ini_set('display_errors', '0')`, with `log_errors` on.
  - category: debug_mode
    advice: >-
      For example, `getenv('APP_DEBUG') === '1'`.
  - category: unlimited_login
    advice: >-
      For example, `->middleware('throttle:5,1')` in Laravel, or symfony/rate-limiter.
  - category: nosql
    advice: >-
      For example, `findOne(['name' => (string) $name])`.
  - category: template
    matches: '^blade\.'
    advice: >-
      For example, `Blade::render('{{ $name }}', ['name' => $name])`.
  - category: template
    matches: "^smarty"
    advice: >-
      For example, `$smarty->assign('name', $name)`, and then `$smarty->display('page.tpl')`.
  - category: template
    advice: >-
      For example, `$twig->render('page.twig', ['name' => $name])` in Twig.
  - category: xpath
    advice: >-
      Write the value with `DOMXPath::quote($name)` from PHP 8.4, or go on only if `ctype_alnum($name)`.
  - category: unrestricted_upload
    advice: >-
      For example, name it `bin2hex(random_bytes(16)) . $ending`, and go on only if `in_array($ending, ENDINGS, true)`.
  - category: csrf_off
    imports: "^illuminate"
    advice: >-
      For example, keep the route in the `web` middleware group, and put `@csrf` in each form.
  - category: csrf_off
    advice: >-
      For example, keep `bin2hex(random_bytes(32))` in the session, and compare the form's copy with `hash_equals`.
  - category: open_cors
    advice: >-
      For example, list `'https://app.example.com'` in place of `'*'`, and test a request's origin with `in_array($origin, $origins, true)`.
  - category: unverified_token
    advice: >-
      For example, `JWT::decode($token, new Key($key, 'HS256'))` in firebase/php-jwt.
  - category: escaping_off
    advice: >-
      For example, `'autoescape' => 'html'` in Twig.
  - category: error_details
    advice: >-
      For example, `error_log((string) $exception)`, and answer with status 500 and `'Internal error'`.
  - category: exposed_field
    advice: >-
      For example, send `['id' => $user->id, 'name' => $user->name]`.
  - category: mass_assignment
    imports: "^illuminate"
    advice: >-
      For example, `$request->only(['name', 'email'])`, or list those in the model's `$fillable`.
  - category: mass_assignment
    advice: >-
      For example, `array_intersect_key($input, array_flip(['name', 'email']))`.
  - category: missing_owner_check
    imports: "^illuminate"
    advice: >-
      For example, `$request->user()->notes()->findOrFail($id)`.
  - category: logged_secret
    imports: "^illuminate"
    advice: >-
      For example, `Log::info('Signed in', ['id' => $user->id])`.
  - category: logged_secret
    advice: >-
      For example, `error_log('Signed in: ' . $userId)`.
  - category: user_enumeration
    imports: "^illuminate"
    advice: >-
      For example, `Auth::attempt($credentials)`, which gives `false` for both.
  - category: user_enumeration
    advice: >-
      For example, `if (!$user || !password_verify($password, $user['hash'])) exit('Wrong name or password');`.
  - category: missing_authentication
    imports: "^illuminate"
    advice: >-
      For example, `->middleware('auth')` on the route.
  - category: missing_authentication
    imports: "^symfony"
    advice: >-
      For example, `#[IsGranted('ROLE_USER')]` on the controller.
  - category: missing_authentication
    advice: >-
      For example, after `session_start()`, answer with status 401 and exit unless `isset($_SESSION['user_id'])`.
  - category: client_decides_access
    imports: "^illuminate"
    advice: >-
      For example, `Gate::authorize('admin')`, with a gate that asks the signed-in user.
  - category: client_decides_access
    imports: "^symfony"
    advice: >-
      For example, `$this->denyAccessUnlessGranted('ROLE_ADMIN')`.
  - category: client_decides_access
    advice: >-
      For example, `($_SESSION['role'] ?? '') === 'admin'`, with the role stored at login.
