// The calls that one request makes are not all the calls of a function that it keeps.
import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

test.each(
  Object.entries({
    'app.js': `const app = require('express')(), { exec } = require('child_process');
const subscribers = new Set(), named = {};
function notify(text) { exec('notify ' + text); } // undecided
app.get('/join', (req, res) => {
  const send = (text) => exec('notify ' + text); // undecided
  const fixed = (text) => exec('notify all'); // cleared
  const local = (text) => exec('notify ' + text); // cleared
  subscribers.add(send).add(fixed);
  named[req.query.id] = notify;
  send('hello'); fixed('hello'); local('hello'); notify('hello');
});
app.post('/say', (req, res) => {
  for (const send of subscribers) send(req.body.text);
  named[req.query.id](req.body.text);
});`,
    'app.py': `import os, flask
app = flask.Flask('a')
subscribers = []
@app.route('/join')
def join():
    def send(text):
        os.system('notify ' + text) # undecided
    subscribers.append(send)
    send('hello')
@app.route('/say')
def say():
    for send in subscribers: send(flask.request.args['text'])`,
    'main.go': `package main
import ("net/http"; "os/exec")
type Hub struct { subscribers []func(string) }
func (h *Hub) join(w http.ResponseWriter, r *http.Request) {
  send := func(text string) { exec.Command("sh", "-c", text).Run() } // undecided
  h.subscribers = append(h.subscribers, send)
  send("hello")
}
func (h *Hub) say(w http.ResponseWriter, r *http.Request) { for _, send := range h.subscribers { send(r.FormValue("text")) } }
func main() { h := &Hub{}; http.HandleFunc("/join", h.join); http.HandleFunc("/say", h.say) }`,
    'A.java': `import java.util.*; import java.util.function.*; import org.springframework.web.bind.annotation.*;
@RestController class A {
  org.springframework.jdbc.core.JdbcTemplate db;
  private final List<Consumer<String>> subscribers = new ArrayList<>();
  @GetMapping("/join") void join() {
    Consumer<String> send = text -> db.execute("select " + text); // undecided
    subscribers.add(send);
    send.accept("1");
  }
  @GetMapping("/say") void say(String text) { for (Consumer<String> send : subscribers) send.accept(text); }
}`,
    'A.cs': `using System; using System.Collections.Generic; using System.Diagnostics; using Microsoft.AspNetCore.Mvc;
public class AController : Controller {
  static List<Action<string>> subscribers = new List<Action<string>>();
  [HttpGet("join")] public void Join() {
    Action<string> send = text => Process.Start(text); // undecided
    subscribers.Add(send);
    send("hello");
  }
  [HttpGet("say")] public void Say(string text) { foreach (var send in subscribers) send(text); }
}`,
    'app.rb': `require 'sinatra'
SUBSCRIBERS = []
get '/join' do
  tell = ->(text) { system("notify #{text}") } # undecided
  SUBSCRIBERS << tell
  tell.call('hello')
  ''
end
get('/say') { SUBSCRIBERS.each { |tell| tell.call(params[:text]) }; '' }`,
  }),
)('%s: a kept function may get other arguments', (path, text) => expectMarked({ [path]: text }));
