import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

const FLASK = `
import hashlib, logging, random, re, secrets, tarfile
from flask import Flask, jsonify, make_response, request
from flask_sqlalchemy import SQLAlchemy
app = Flask(__name__)
db = SQLAlchemy(app)
class User(db.Model):
    password = db.Column(db.String)
`;
const EXPRESS = `const crypto = require('crypto');\nconst app = require('express')();\n`;
const check = (files: Record<string, string>) => expectMarked(files, { ignore: /^$/ });

test('a weak digest or generator is reported only where security depends on it', async () => {
  await check({
    'app.py': `${FLASK}
from Crypto.Cipher import AES
from Crypto.PublicKey import RSA
def store(password):
    return hashlib.md5(password.encode()).hexdigest()  # flaw: weak-hash
def quick(password):
    return hashlib.sha256(password.encode()).hexdigest()  # flaw: weak-password-hash
def tag(body):
    etag = hashlib.md5(body).hexdigest()
    return etag, hashlib.sha256(body), hashlib.sha1(body, usedforsecurity=False)
def letters():
    return ''.join(random.choice('abc') for _ in range(9))  # flaw: weak-randomness
def invite(user):
    user.reset_token = letters()
    user.other_token = secrets.token_hex()
    delay = random.random()
def seal(key):
    AES.new(key, AES.MODE_ECB)  # flaw: weak-cipher
    AES.new(key, AES.MODE_GCM)
    RSA.generate(1024)  # flaw: weak-key
    RSA.generate(3072)`,
    'app.js': `${EXPRESS}
function makeToken() { return Math.random().toString(36); } // flaw: weak-randomness
function pickTip(tips) { return tips[Math.floor(Math.random() * tips.length)]; }
function store(password) { return crypto.createHash('md5').update(password).digest('hex'); } // flaw: weak-hash
function cacheKey(url) { return crypto.createHash('md5').update(url).digest('hex'); }`,
    'main.go': `package main
import ("crypto/md5"; "math/rand")
func store(password []byte) [16]byte { return md5.Sum(password) } // flaw: weak-hash
func checksum(data []byte) [16]byte { return md5.Sum(data) }
func newOTP() int { return rand.Intn(999999) } // flaw: weak-randomness
func roll() int { return rand.Intn(6) }`,
    'Accounts.java': `import java.util.Random;
class Accounts {
  int newPin() { return new Random().nextInt(9999); } // flaw: weak-randomness
  int roll() { return new Random().nextInt(6); }
}`,
    'Accounts.cs': `using System.Security.Cryptography;
class Accounts {
  byte[] Store(byte[] password) { return MD5.HashData(password); } // flaw: weak-hash
  byte[] Checksum(byte[] data) { return MD5.HashData(data); }
}`,
    'account.rb': `def store(password)
  Digest::MD5.hexdigest(password) # flaw: weak-hash
end
def etag(body)
  Digest::MD5.hexdigest(body)
end`,
    'main.rs': `fn store(password: &str) { md5::compute(password); } // flaw: weak-hash
fn checksum(data: &str) { md5::compute(data); }`,
    'lib.php': `<?php
function store($password) { return md5($password); } // flaw: weak-hash
function gravatar($email) { return md5($email); }
function code() { $token = mt_rand(); return $token; } // flaw: weak-randomness`,
  });
});

test('errors and sensitive fields are reported when they reach a client or a log', async () => {
  await check({
    'app.py': `${FLASK}
@app.route('/a')
def broad():
    try:
        user = User.query.first()
        logging.info('checking %s', user.password)  # flaw: secret-in-log
        logging.info('password of %s has %d letters', user.name, len(user.password))
        return jsonify({'name': user.name, 'ssn': user.ssn})  # flaw: sensitive-data-exposed
    except Exception as error:
        return jsonify({'error': str(error)}), 500  # flaw: error-details-exposed
@app.route('/b')
def narrow():
    try:
        return jsonify({'name': User.query.first().name, 'password': 'hidden'})
    except ValidationError as error:
        return jsonify({'error': str(error)}), 400
    except Exception as error:
        logging.exception(error)
        return jsonify({'error': 'failed'}), 500`,
    'app.js': `${EXPRESS}
app.use((err, req, res, next) => res.status(500).json({ trace: err.stack })); // flaw: error-details-exposed
app.use((err, req, res, next) => res.status(500).json({ error: 'failed' }));`,
  });
});

test('a password that is stored as it was typed is reported, and a hashed one is not', async () => {
  const register = (value: string) => `${FLASK}
@app.route('/register', methods=['POST'])
def register():
    db.session.add(User(password=${value}`;
  await check({ 'app.py': register(`request.form['password']))  # flaw: cleartext-password`) });
  await check({ 'app.py': register(`bcrypt.hashpw(request.form['password'], bcrypt.gensalt())))`) });
});

test('a whole body in a record is mass assignment, and chosen fields are not', async () => {
  await check({
    'app.py': `${FLASK}
@app.route('/users', methods=['POST'])
def add():
    User(**request.get_json())  # flaw: mass-assignment
    User(name=request.get_json()['name'])
    User(role=request.form['role'])  # flaw: mass-assignment
    for key, value in request.json.items():
        setattr(User.query.first(), key, value)  # flaw: mass-assignment`,
    'app.js': `${EXPRESS}
const Note = require('mongoose').model('Note', schema);
app.post('/notes', async (req, res) => {
  await Note.create(req.body); // flaw: mass-assignment
  await new Note({ ...req.body }).save(); // flaw: mass-assignment
  await Note.create({ text: req.body.text });
});`,
  });
});

test('two keys from input pollute a prototype, unless __proto__ is refused', async () => {
  const merge = (guard: string, mark: string) => `${EXPRESS}
function merge(target, source) {
  for (const key in source) {
    ${guard}
    if (typeof source[key] === 'object') merge(target[key], source[key]);
    else target[key] = source[key]; ${mark}
  }
}
app.post('/', (req, res) => { merge({}, req.body); });`;
  await check({
    'deep.js': merge('', '// flaw: prototype-pollution'),
    'safe.js': merge(`if (key === '__proto__') continue;`, ''),
    'keys.js': `${EXPRESS}
const table = {};
app.post('/table', (req, res) => {
  table[req.body.row][req.body.column] = req.body.value; // flaw: prototype-pollution
  table[req.body.row] = req.body.value;
});`,
  });
});

test('a catastrophic pattern is reported where input is matched against it', async () => {
  await check({
    'app.js': `${EXPRESS}
const WORDS = /^(\\w+\\s?)+$/;
app.get('/', (req, res) => {
  WORDS.test(req.query.name); // flaw: catastrophic-regex
  /(a+)+/.test(req.query.name);
  WORDS.test('fixed text');
  /^(\\w+\\s)*\\w+$/.test(req.query.name);
});`,
  });
});

test('cookies, origins, uploads, archives and tokens each have a flaw and a safe twin', async () => {
  await check({
    'app.py': `${FLASK}
from werkzeug.utils import secure_filename
@app.route('/a', methods=['POST'])
def lax():
    file = request.files['file']
    file.save('files/' + secure_filename(file.filename))  # flaw: unrestricted-upload
    tarfile.open('a.tar').extractall('out')  # flaw: unsafe-archive-extraction
    response = make_response('')
    response.set_cookie('session', 'a')  # flaw: insecure-cookie
    response.headers['Access-Control-Allow-Origin'] = request.headers['Origin']  # flaw: open-cors
@app.route('/b', methods=['POST'])
def strict():
    file = request.files['file']
    if file.filename.endswith('.png'):
        file.save('files/' + secure_filename(file.filename))
    tarfile.open('a.tar').extractall('out', filter='data')
    response = make_response('')
    response.set_cookie('session', 'a', secure=True, httponly=True)
    origin = request.headers['Origin']
    if origin in ['https://shop.test']:
        response.headers['Access-Control-Allow-Origin'] = origin`,
    'app.js': `${EXPRESS}
const jwt = require('jsonwebtoken');
function claims(token) { return jwt.decode(token); } // flaw: unverified-jwt
function checked(token, keys) { return jwt.verify(token, keys[jwt.decode(token).kid]); }
app.get('/', (req, res) => {
  res.cookie('token', 'a'); // flaw: insecure-cookie
  res.cookie('token', 'a', { secure: true }); // flaw: cookie-without-httponly
  res.cookie('token', 'a', { secure: true, httpOnly: true });
});`,
  });
});

test('a comparison that hashes what was typed shows no password in clear', async () => {
  await expectMarked({
    'a.rb': `require 'sinatra'
class User < ApplicationRecord; end
post '/a' do
  password = BCrypt::Password.new(User.find_by(name: params[:name]).password_digest)
  halt 401 unless password == params[:password]
end
post '/b' do
  password = User.find_by(name: params[:name]).password
  halt 401 unless password == params[:password] # flaw: cleartext-password
end`,
  });
});
