// Code that looks for the caller, or signs one in, and stops nobody.
import { expect, test } from 'vitest';
import { expectLevels } from '../../../test/support/access.js';

test('Rails: reading a token stops nobody, and a policy or a membership need be no role', async () => {
  await expectLevels(
    {
      'config/routes.rb': `Rails.application.routes.draw do
  get 'a-open', to: 'pages#home'
  get 'b-user', to: 'pages#mine'
  get 'c-open', to: 'pages#relay'
  get 'd-user', to: 'pages#team'
  get 'e-user', to: 'pages#charts'
  get 'f-admin', to: 'pages#bills'
  get 'g-open', to: 'rails/health#show'
end`,
      'app/policies/policies.rb': `class UsageStatsPolicy
  attr_reader :user
  def show?
    user.present?
  end
end
class LedgerPolicy
  attr_reader :user
  def bills?
    user.admin?
  end
end`,
      'app/controllers/pages_controller.rb': `class PagesController < ActionController::Base
  before_action :find_pass
  before_action :gate, except: [:home, :relay]
  def home; end
  def mine; end
  def relay
    call = Net::HTTP::Get.new('/status')
    call.basic_auth('name', 'word')
  end
  def team
    head :forbidden unless current_user.in_team?
  end
  def charts
    authorize :usage_stats, :show?
  end
  def bills
    authorize @bill, policy_class: LedgerPolicy
  end
  def find_pass
    @pass = authenticate_with_http_token { |token, _| Pass.find_by(token: token) }
  end
  def gate
    head :unauthorized unless @pass
  end
end`,
    },
    7,
  );
});

test('the last step of signing in is not called guarded, and a field that every token has is no role', async () => {
  const routes = await expectLevels(
    {
      'app.js': `const app = require('express')(); const jwt = require('jsonwebtoken');
const gate = (req, res, next) => {
  const payload = jwt.verify(req.headers.authorization, process.env.KEY);
  if (!('id' in payload && 'teamId' in payload && 'role' in payload)) return res.sendStatus(401);
  req.user = payload;
  next();
};
const finish = (req, res) => { jwt.verify(req.cookies.session, process.env.KEY); res.end(); };
app.get('/a-user', gate, (req, res) => res.end());
app.get('/b-admin', gate, (req, res) => ('admin' in req.user ? res.end() : res.sendStatus(403)));
app.post('/c-user', finish);
app.post('/passkey/login/finish', finish);`,
    },
    3,
  );
  expect(routes.get('/passkey/login/finish').level).toBe('unknown');
});

test('Gin: a guard that tries a second credential after the first has failed', async () => {
  await expectLevels(
    {
      'main.go': `package main
import ("github.com/gin-gonic/gin"; "github.com/golang-jwt/jwt")
type Problem struct { status int }
func New(status int) *Problem { return &Problem{status: status} }
func verify(c *gin.Context, header string) (string, error) {
  user, err := jwt.Parse(c.GetHeader(header), key)
  if err != nil { return "", New(401) }
  return user.Subject, nil
}
func gate(c *gin.Context) {
  _, err := verify(c, "Authorization")
  if err == nil { c.Next(); return }
  _, err = verify(c, "X-API-Key")
  if err == nil { c.Next(); return }
  c.Abort()
}
func page(c *gin.Context) { c.JSON(200, "") }
func main() { gin.New().GET("/a-user", gate, page) }`,
    },
    1,
  );
});
