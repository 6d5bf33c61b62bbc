import { describe, expect, it } from 'vitest';
import { analyse, expectMarked } from '../../../../test/support/engine.js';

const ROUTES = `Rails.application.routes.draw do
  root 'home#index'
  get 'login' => 'sessions#new'
  match 'ping', to: 'home#ping', via: [:get, :post]
  concern(:taggable) { resources :tags, only: :index }
  resources :users, only: %i[index show], concerns: :taggable do
    member { post :ban }
    get :search, on: :collection
    resources :posts, only: [:create, :destroy], shallow: true
  end
  resource :profile, only: :show
  namespace :admin do
    resources :reports
    draw :billing
  end
  scope '/v1', module: 'api' do
    %w[a b].each { |name| get name, to: "letters##{name}" }
  end
end`;

const action = (body: string): Record<string, string> => ({
  'config/routes.rb': "Rails.application.routes.draw do\n get 'x', to: 'items#show'\nend",
  'app/controllers/application_controller.rb': 'class ApplicationController < ActionController::Base\nend',
  'app/controllers/items_controller.rb': `class ItemsController < ApplicationController\n def show\n${body}\n end\nend`,
  'app/models/item.rb': 'class Item < ApplicationRecord\nend',
});

const FLOWS = `
Item.where("name = '#{params[:q]}'") # flaw: sql-injection
Item.where('name = ?', params[:q]) # cleared
Item.where(name: params[:q])
Item.where(['name = ?', params[:q]])
Item.where(["name = #{params[:q]} and a = ?", 1]) # flaw: sql-injection
Item.where("id = #{params[:id].to_i}") # cleared
Item.where(a: 1).order(params[:sort]) # flaw: sql-injection
Item.order(params[:sort]) if %w[name date].include?(params[:sort])
current_user.items.where("a = #{params[:a]}") # flaw: sql-injection
sql = +'select 1 where '
sql << params[:q]
ActiveRecord::Base.connection.execute(sql) # flaw: sql-injection
Item.find_by_sql(<<~SQL) # flaw: sql-injection
  select #{params[:q]}
SQL
system("ls #{params[:d]}") # flaw: command-injection
system('ls', params[:d])
system('sh', '-c', params[:d]) # flaw: command-injection
\`ls #{params[:d]}\` # flaw: command-injection
\`ls #{params[:d].shellescape}\`
system("ls #{params[:e]}") if params[:e] =~ /\\A\\w+\\z/
system("ls #{params[:f]}") if params[:f] =~ /^\\w+$/ # flaw: command-injection
case params[:g]
when 'a', 'b' then system(params[:g])
when String then system(params[:g]) # flaw: command-injection
end
eval(params[:c]) # flaw: code-injection
params[:k].constantize # flaw: code-injection
Item.send(params[:m]) # flaw: code-injection
Item.send(:new, params[:m])
File.read(Rails.root.join('files', params[:f])) # flaw: path-traversal
send_file File.join('files', File.basename(params[:f]))
File.open('log', 'a') { |file| file.write(params[:f]) }
Marshal.load(Base64.decode64(cookies[:s])) # flaw: unsafe-deserialization
YAML.safe_load(params[:y])
Net::HTTP.get(URI(params[:u])) # flaw: server-side-request-forgery
HTTParty.get("https://example.com/#{params[:u]}")
Regexp.new(params[:r]) # flaw: regex-injection
/#{Regexp.escape(params[:r])}/
doc.xpath("//a[@b='#{params[:x]}']") # flaw: xpath-injection
doc.xpath('//a[@b=$b]', nil, b: params[:x])
Net::LDAP::Filter.construct("(uid=#{params[:x]})") # flaw: ldap-injection
Net::LDAP::Filter.construct("(uid=#{Net::LDAP::Filter.escape(params[:x])})")
Nokogiri::XML(request.body.read) { |config| config.noent } # flaw: xml-external-entities
Nokogiri::XML(request.body.read)
render inline: params[:t] # flaw: template-injection
render plain: params[:t]
@query = params[:q]
redirect_to params[:next] # flaw: open-redirect
redirect_to item_path(params[:id])
redirect_to items_path
redirect_to Item.create(name: params[:n])`;

describe('Rails', () => {
  it('lists the routes of resources, scopes and drawn files, with their filters', async () => {
    const { routes, entryPoints } = await analyse({
      'config/routes.rb': ROUTES,
      'config/routes/billing.rb': "get 'invoices', to: 'invoices#index'",
      'app/controllers/application_controller.rb':
        'class ApplicationController < ActionController::Base\n before_action :authenticate_user!\nend',
      'app/controllers/admin/reports_controller.rb': `module Admin
        class ReportsController < ApplicationController
          skip_before_action :authenticate_user!, only: :index
          before_action :load_report, except: [:index]
          def index; end
          def show; end
          private
          def load_report; end
        end
      end`,
    });
    expect(routes).toEqual(
      [
        'GET /',
        'GET /login',
        'GET /ping',
        'POST /ping',
        'GET /users',
        'GET /users/:id',
        'GET /users/:user_id/tags',
        'POST /users/:id/ban',
        'GET /users/search',
        'POST /users/:user_id/posts',
        'DELETE /posts/:id',
        'GET /profile',
        'GET /admin/reports',
        'GET /admin/reports/:id',
        'GET /admin/invoices',
        'GET /v1/a',
        'GET /v1/b',
      ].sort(),
    );
    const filters = (name: string) => entryPoints.find(({ handler }) => handler?.name === name)?.middleware;
    expect([filters('index'), filters('show')]).toEqual([[], ['authenticate_user!', 'load_report']]);
  });

  it('reports each kind of flow and not its safe twin', () => expectMarked(action(FLOWS)));

  it('follows input through scopes, services, blocks and jobs', async () => {
    const { routes } = await expectMarked({
      ...action(`Item.named(params[:a])
        Item.find(params[:id]).export(format: params[:b], folder: 'tmp')
        Tools::Runner.call(params[:c])
        CleanJob.perform_later(params[:d], 'fixed')`),
      'app/models/item.rb': `class Item < ApplicationRecord
        scope :named, ->(name) { where("name = '#{name}'") } # flaw: sql-injection
        def export(options = {})
          system("mkdir #{options[:folder]}")
          system("export #{options[:format]}") # flaw: command-injection
        end
      end`,
      'app/services/tools/runner.rb': `module Tools
        class Runner
          attr_reader :text
          def self.call(text) = new(text).call
          def initialize(text)
            @text = text
          end
          def call
            twice(text) { |item| eval(item) } # flaw: code-injection
          end
          def twice(value)
            yield value
          end
        end
      end`,
      'app/jobs/clean_job.rb': `class CleanJob < ApplicationJob
        def perform(path, other)
          File.delete(path) # flaw: path-traversal
          File.delete(other)
        end
      end`,
      'app/workers/mail.rb': 'class MailWorker\n include Sidekiq::Job\n def perform(id); end\nend',
    });
    expect(routes).toEqual(['GET /x', 'queue CleanJob', 'queue MailWorker']);
  });

  it('follows instance variables from filters and actions into views, partials and helpers', () =>
    expectMarked({
      ...action(''),
      'app/controllers/items_controller.rb': `class ItemsController < ApplicationController
        before_action :load_item
        def show
          @name = params[:name]
          @title = 'Items'
        end
        private
        def load_item
          @item = Item.find(params[:id])
        end
      end`,
      'app/helpers/application_helper.rb': `module ApplicationHelper
        def bold(text)
          "<b>#{text}</b>".html_safe # flaw: cross-site-scripting
        end
      end`,
      'app/views/items/show.html.erb': `<%= @name %> <%# raw @name %> <%%= raw @name %>
        <% if @name # a comment %><%= raw @name %><% end %> flaw: cross-site-scripting
        <%== @item.body %> flaw: cross-site-scripting
        <%= raw @title %><%= raw sanitize(@name) %><%= raw @item.id %>
        <%= form_with do |form| %><%= bold(@name) %><% end %>
        <%= render 'row', label: @name, fixed: 'a' %>`,
      'app/views/items/_row.html.erb': '<%= label.html_safe %> flaw: cross-site-scripting\n<%= fixed.html_safe %>',
    }));
});

describe('Sinatra', () => {
  const application = (setting: string): string => `require 'sinatra'
    ${setting}
    DB = SQLite3::Database.new('a.db')
    helpers do
      def lookup(id) = DB.execute("select #{id}") # flaw: sql-injection
    end
    before { @who = params[:who] }
    get '/hello/:name' do |name|
      lookup(name)
      "<p>#{name}</p>" # flaw: cross-site-scripting
    end
    get('/safe') { "<p>#{Rack::Utils.escape_html(params[:a])}</p>" }
    namespace '/api' do
      post '/run' do
        halt 400 unless %w[ls id].include?(params[:tool])
        system(params[:tool])
        erb :page, locals: { note: params[:note] }
      end
    end`;

  it('lists routes, and treats plain ERB as unescaped', async () => {
    const page = '<%= @who %> flaw: cross-site-scripting\n<%= note %> flaw: cross-site-scripting\n<%= h note %>';
    const { routes } = await expectMarked({ 'app.rb': application(''), 'views/page.erb': page });
    expect(routes).toEqual(['GET /hello/:name', 'GET /safe', 'POST /api/run']);
  });

  it('reports input in the text of an inline template, and what its tags write unescaped', () =>
    expectMarked({
      'app.rb': `require 'sinatra'
        before { @who = params[:who] }
        get('/a') { erb "<p>#{params[:a]}</p>" } # flaw: template-injection
        get('/b') { erb '<p><%= v %></p>', locals: { v: params[:a] } } # flaw: cross-site-scripting
        get('/c') { erb '<p><%= @who %></p>' } # flaw: cross-site-scripting
        get('/d') { erb '<p><%= params[:a] %></p>' } # flaw: cross-site-scripting
        get('/e') { erb '<p><%= v %></p>', locals: { v: CGI.escapeHTML(params[:a]) } }
        get('/f') { erb '<p><%= title %><%= h v %></p>', locals: { title: 'a', v: params[:a] } }`,
    }));

  it('honours the setting that turns escaping on', () =>
    expectMarked({
      'app.rb': application('set :erb, escape_html: true'),
      'views/page.erb': '<%= note %>\n<%== note %> flaw: cross-site-scripting',
    }));
});
