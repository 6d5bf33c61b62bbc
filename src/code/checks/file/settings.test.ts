import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

const EVERY_RULE = { ignore: /^$/ };

test('Python settings that turn a defence off are reported, and their safe twins are not', async () => {
  await expectMarked(
    {
      'settings.py': `
DEBUG = True  # flaw: debug-mode
SESSION_COOKIE_SECURE = False  # flaw: insecure-cookie
SESSION_COOKIE_HTTPONLY = False  # flaw: cookie-without-httponly
CSRF_COOKIE_HTTPONLY = False
CORS_ALLOW_ALL_ORIGINS = True  # flaw: open-cors
MIDDLEWARE = [  # flaw: csrf-protection-off flaw: clickjacking
    'django.contrib.sessions.middleware.SessionMiddleware',
]`,
      'settings_dev.py': 'DEBUG = True',
      'production.py': `
import os
DEBUG = os.environ.get('DEBUG') == '1'
SESSION_COOKIE_SECURE = True
MIDDLEWARE = [
    'django.contrib.sessions.middleware.SessionMiddleware',
    'django.middleware.csrf.CsrfViewMiddleware',
    'django.middleware.clickjacking.XFrameOptionsMiddleware',
]`,
      'client.py': `
import jinja2, jwt, os, requests
def fetch(url, token, key, options):
    requests.get(url, verify=False)  # flaw: tls-verification-off
    requests.get(url, verify=True)
    if options.insecure:
        requests.get(url, verify=False)
    os.system('curl --insecure https://host/')  # flaw: tls-verification-off
    jwt.decode(token, options={'verify_signature': False})  # flaw: unverified-jwt
    jwt.decode(token, key, algorithms=['HS256'])
    jinja2.Environment(autoescape=False)  # flaw: auto-escaping-off
    jinja2.Environment(autoescape=True)
@csrf_exempt  # flaw: csrf-protection-off
def transfer(request): pass
@csrf_exempt
def payment_webhook(request): pass
def check(user, matches):
    if not user: return 'User not found'  # flaw: user-enumeration
    if not matches: return 'Wrong password'
def check_quietly(user, matches):
    if not user or not matches: return 'Invalid username or password'`,
    },
    EVERY_RULE,
  );
});

test('an option is reported on its own line, in any language and in config', async () => {
  await expectMarked(
    {
      'app.js': `
const agent = new https.Agent({
  rejectUnauthorized: false, // flaw: tls-verification-off
});
const strict = new https.Agent({ rejectUnauthorized: true });
app.use(cors({ origin: true, credentials: true })); // flaw: open-cors
app.use(cors({ origin: ['https://shop.test'] }));
mailer.createTransport({ secure: false });`,
      'client.go': `package client
import "crypto/tls"
func lax() *tls.Config { return &tls.Config{InsecureSkipVerify: true} } // flaw: tls-verification-off
func strict() *tls.Config { return &tls.Config{InsecureSkipVerify: false} }`,
      'fetch.php': `<?php
curl_setopt($handle, CURLOPT_SSL_VERIFYPEER, false); // flaw: tls-verification-off
curl_setopt($handle, CURLOPT_SSL_VERIFYPEER, true);
ini_set('display_errors', '1'); // flaw: debug-mode`,
      'Security.java': `class Security {
  void configure(HttpSecurity http) { http.csrf(csrf -> csrf.disable()); } // flaw: csrf-protection-off
  public void checkServerTrusted(X509Certificate[] chain, String type) {} // flaw: tls-verification-off
}`,
      'Api.java': `class Api {
  void configure(HttpSecurity http) { http.csrf().disable().sessionCreationPolicy(SessionCreationPolicy.STATELESS); }
}`,
      '.env': 'APP_DEBUG=true # flaw: debug-mode',
      '.env.local': 'APP_DEBUG=true',
      'application.yml': 'server:\n  error:\n    include-stacktrace: always # flaw: debug-mode\ndebug: true',
      'tests/client.js': 'new https.Agent({ rejectUnauthorized: false });',
    },
    EVERY_RULE,
  );
});

test('an algorithm that a properties file names is judged by that name, not by the default in the code', async () => {
  await expectMarked({
    'app.properties': 'old=MD5\nnew=SHA-256\n',
    'Passwords.java': `
import java.security.MessageDigest;
class Passwords {
  byte[] hashOld(java.util.Properties settings, byte[] password) throws Exception {
    return MessageDigest.getInstance(settings.getProperty("old", "SHA-512")).digest(password); // flaw: weak-hash
  }
  byte[] hashNew(java.util.Properties settings, byte[] password) throws Exception {
    return MessageDigest.getInstance(settings.getProperty("new", "MD5")).digest(password);
  }
}`,
  });
});
