# What to call instead. The first entry that fits a finding is added to its fix.
language: ruby

fixes:
  - category: command
    advice: >-
      For example, `system('convert', '--', name)`, with each word apart.
  - category: code
    matches: '^\S*(constantize|const_get|\.send)'
    advice: >-
      For example, `ACTIONS.fetch(name)`, on a hash of your own classes or method names.
  - category: code
    advice: >-
      Use `JSON.parse(text)` for data, or a hash from names to methods.
  - category: sql
    matches: '^SQL\.'
    imports: "^mysql2$"
    advice: >-
      For example, `client.prepare('… WHERE id = ?').execute(id)`.
  - category: sql
    matches: '^SQL\.'
    imports: "^pg$"
    advice: >-
      For example, `exec_params('… WHERE id = $1', [id])`.
  - category: sql
    matches: '^SQL\.'
    imports: "^sqlite3$"
    advice: >-
      For example, `execute('… WHERE id = ?', [id])`.
  - category: sql
    matches: '^\S*(ActiveRecord|Arel)'
    advice: >-
      For example, `where(name: name)` or `where('name = ?', name)`.
  - category: sql
    matches: '^Sequel\.'
    advice: >-
      For example, `DB[:users].where(id: id)`, or `DB['… WHERE id = ?', id]`.
  - category: sql
    advice: >-
      For example, `execute('… WHERE id = ?', [id])`, or `exec_params` with `$1` in pg.
  - category: path
    advice: >-
      For example, `full = File.expand_path(name, root)`, and go on only if `full.start_with?("#{root}/")`.
  - category: request
    advice: >-
      For example, go on only if `HOSTS.include?(URI(address).host)`.
  - category: redirect
    matches: '^\S*ActionController'
    advice: >-
      For example, `redirect_to url_from(to) || root_path`.
  - category: html
    matches: '^Sinatra\.'
    advice: >-
      For example, `Rack::Utils.escape_html(value)`.
  - category: html
    advice: >-
      Drop `raw` or `html_safe`, or use `sanitize(value)` or `ERB::Util.html_escape(value)`.
  - category: template
    matches: '^Liquid\.'
    advice: >-
      For example, `Liquid::Template.parse('{{ name }}').render('name' => name)`.
  - category: template
    matches: '^Haml\.'
    advice: >-
      For example, `Haml::Template.new { '%p= name' }.render(Object.new, name: name)`.
  - category: template
    matches: '^Mustache\.'
    advice: >-
      For example, `Mustache.render('{{name}}', name: name)`.
  - category: template
    matches: '^(Sinatra|ActionController)\.'
    advice: >-
      Name a template file, and pass `locals: { name: name }`.
  - category: template
    advice: >-
      For example, `ERB.new('<%= name %>').result_with_hash(name: name)`.
  - category: deserialize
    advice: >-
      Use `JSON.parse(text)` or `YAML.safe_load(text)`.
  - category: xml
    advice: >-
      Leave out `noent` and `dtdload`.
  - category: regex
    advice: >-
      Use `Regexp.escape(text)`.
  - category: [weak_random, predictable_value]
    advice: >-
      For example, `SecureRandom.hex(32)`.
  - category: weak_hash
    advice: >-
      For example, `Digest::SHA256.hexdigest(data)`.
  - category: [fast_hash, clear_password]
    advice: >-
      For example, `BCrypt::Password.create(password)`, or `has_secure_password` in Rails.
  - category: hard_coded_secret
    advice: >-
      For example, `ENV.fetch('SECRET_KEY')`, which fails if it is not set.
  - category: tls_off
    advice: >-
      For example, `http.ca_file = 'ca.pem'`, with `OpenSSL::SSL::VERIFY_PEER`.
  - category: weak_cipher
    advice: >-
      For example, `OpenSSL::Cipher.new('aes-256-gcm')`.
  - category: ldap
    advice: >-
      Use `Net::LDAP::Filter.equals('uid', name)`.
  - category: [insecure_cookie, script_cookie]
    imports: '^sinatra\b'
    advice: >-
      For example, `response.set_cookie(name, value: value, secure: true, httponly: true)`.
  - category: [insecure_cookie, script_cookie]
    advice: >-
      For example, `cookies[:name] = { value: value, secure: true, httponly: true }`.
  - category: unlimited_login
    advice: >-
      For example, `rate_limit to: 5, within: 1.minute` from Rails 7.2, or rack-attack.
  - category: redirect
    advice: >-
      For example, look the target up in a hash of your own paths: `redirect TARGETS.fetch(name, '/')`.
  - category: nosql
    advice: >-
      For example, `find(name: name.to_s)`.
  - category: xpath
    advice: >-
      For example, `xpath('//user[@name=$name]', nil, name: name)` in Nokogiri.
  - category: unverified_token
    advice: >-
      For example, `JWT.decode(token, key, true, algorithm: 'HS256')`.
  - category: mass_assignment
    advice: >-
      For example, `params.require(:user).permit(:name, :email)` in Rails.
  - category: csrf_off
    imports: "^sinatra"
    advice: >-
      For example, `use Rack::Protection::AuthenticityToken`.
  - category: csrf_off
    advice: >-
      In Rails, keep `protect_from_forgery with: :exception` in force, and build forms with `form_with`.
  - category: debug_mode
    matches: "consider_all_requests_local"
    advice: >-
      Set `config.consider_all_requests_local = false` outside development.
  - category: open_cors
    advice: >-
      For example, `origins 'https://app.example.com'` in rack-cors.
  - category: error_details
    advice: >-
      For example, `logger.error(error.full_message)`, and answer with status 500 and `'Internal error'`.
  - category: exposed_field
    advice: >-
      For example, send `{ id: user.id, name: user.name }`.
  - category: slow_pattern
    advice: >-
      For example, `Regexp.new(source, timeout: 1.0)`, from Ruby 3.2 on.
  - category: unrestricted_upload
    advice: >-
      For example, name it `SecureRandom.uuid + ending`, and go on only if `ENDINGS.include?(ending)`.
  - category: missing_owner_check
    advice: >-
      For example, `current_user.notes.find(params[:id])` in Active Record.
  - category: logged_secret
    advice: >-
      For example, `logger.info("Signed in: #{user.id}")`.
  - category: user_enumeration
    advice: >-
      For example, answer `'Wrong name or password'` unless `user&.authenticate(password)`.
  - category: missing_authentication
    imports: '^sinatra\b'
    advice: >-
      For example, `before('/notes*') { halt 401 unless session[:user_id] }`.
  - category: missing_authentication
    advice: >-
      For example, `before_action :authenticate_user!` in Rails, with Devise or a filter of your own.
  - category: client_decides_access
    advice: >-
      For example, `User.find(session[:user_id]).admin?`, with the id stored at login.
