// The gems come from Debian: ruby-actionpack, -activerecord, -sqlite3, -net-ldap, -sanitize, -bcrypt, -pg and -mysql2.
export const ruby = {
  name: 'ruby',
  language: 'ruby',
  usesDatabases: true,
  run: 'ruby -W0 -EUTF-8 main.rb',
  spell: (symbol) => symbol.replace(/\.(?=[A-Z])/g, '::'),
  program: (codes) => ({
    'main.rb': `%w[logger json shellwords pathname cgi erb ipaddr time digest bcrypt sanitize net/ldap pg mysql2 rack].each { require _1 }
%w[active_support/all active_record action_controller action_view].each { require _1 }
ActiveRecord::Base.establish_connection(adapter: 'sqlite3', database: ':memory:')
view = ActionController::Base.helpers
routes = ActionDispatch::Routing::RouteSet.new
routes.draw { get '/pages/:id', to: 'pages#show', as: :page }
mysql = Mysql2::Client.new(socket: ENV.fetch('TRIAL_MYSQL'))
pg = PG.connect(ENV.fetch('TRIAL_POSTGRES'))
calls = [${codes.map((code) => `->(x) { ${code} }`).join(',\n')}]
File.readlines('inputs', chomp: true).each_with_index do |line, j|
  calls.each_with_index do |call, i|
    puts "= #{i} #{j} #{call.([line].pack('H*').force_encoding('UTF-8')).to_s.unpack1('H*')}"
  rescue StandardError
    next
  end
end`,
  }),
  sanitizers: {
    'ActiveRecord.Base.sanitize_sql{,_array,_for_conditions}': "$S(['?', x])",
    'ActiveRecord.Base.sanitize_sql_for_assignment': "$S(['?', x], 't')",
    'ActiveRecord.Connection.quote{,_column_name,_table_name,_string}': 'ActiveRecord::Base.connection.$N(x)',
    'ActionView.{h,html_escape,json_escape}': 'ERB::Util.$N(x)',
    'ActionView.{strip_tags,j,escape_javascript,sanitize,simple_format}': 'view.$N(x)',
    'ActionView.content_tag': 'view.$N(:p, x, title: x)',
    'ActionController.Base.route_helper': 'routes.url_helpers.page_path(x, a: x, anchor: x)',
    'ActionController.Base.url_for':
      "routes.url_for(controller: 'pages', action: 'show', id: x, a: x, only_path: true)",
    '{Object.to_json,*.parameterize}': 'x.$N',
    '{Shellwords.{escape,shellescape},File.{basename,extname},Regexp.{escape,quote},CGI.{escape,escapeHTML,escape_html}}':
      '$S(x)',
    '{ERB.Util.{h,html_escape,html_escape_once,u,url_encode},Rack.Utils.{escape,escape_html},Sanitize.{fragment,clean}}':
      '$S(x)',
    '{JSON.{generate,dump,pretty_generate},URI.encode_www_form_component,Net.LDAP.Filter.escape,{Date,Time,DateTime}.parse}':
      '$S(x)',
    'Shellwords.{join,shelljoin}': '$S([x])',
    'Pathname.basename': 'Pathname(x).basename',
    'Regexp.union': '$S(x).source',
    'URI.encode_www_form': '$S([[x, x], [x, x]])',
    '*.to_query': '{ x => [x, x] }.to_query',
    IPAddr: 'IPAddr.new(x)',
    '*.hexdigest': 'Digest::SHA1.hexdigest(x)',
    '*.iso8601': 'Time.parse(x).iso8601',
    '*.strftime': "Time.parse(x).strftime('%c %Z')",
    '{Date,Time,DateTime}.strptime': "$S(x, '%F')",
    'BCrypt.Password.create': '$S(x, cost: 4)',
    'Net.LDAP.Filter.equals': "$S('a', x).to_s[3..-2]",
    'SQL.Connection.escape': 'mysql.$N(x)',
    'SQL.Connection.{escape_string,escape_literal,quote_ident}': 'pg.$N(x)',
  },
};
