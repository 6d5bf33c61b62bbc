// Commands that are given word by word, through wrappers, in later calls or on standard input.
import { expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../../test/support/engine.js';

const FLAW = 'flaw: command-injection';
const EXPRESS = `const app = require('express')(); const { spawn, spawnSync, execFile, exec, execSync } = require('child_process');`;
const FLASK = `import asyncio, os, shlex, subprocess\nfrom flask import Flask, request\napp = Flask(__name__)`;

function handlers(...lines) {
  return `${EXPRESS}\n${lines.map((line, index) => `app.get('/${index}', (req) => { const c = req.query.c; ${line.replace(' //', ' }); //')}`).join('\n')}`;
}

test('a shell behind a wrapper runs its script', () =>
  expectMarked({
    'app.js': handlers(
      `spawn('sudo', ['-u', 'web', 'sh', '-c', c]); // ${FLAW}`,
      `spawn('env', ['LANG=C', 'timeout', '-s', 'KILL', '5', '/bin/bash', '-o', 'pipefail', '-lc', 'ls ' + c]); // ${FLAW}`,
      `spawn('docker', ['exec', '-i', '-u', 'root', 'web', 'sh', '-c', c]); // ${FLAW}`,
      `spawn('docker', ['run', '--rm', 'alpine', c]); // ${FLAW}`,
      `spawn('kubectl', ['exec', 'pod', '--', 'python3', '-c', c]); // ${FLAW}`,
      `execFile('ssh', ['-p', '22', 'host', 'ls', c]); // ${FLAW}`,
      `execFile('ssh', [c, 'uptime']); // ${FLAW}`,
      `execFile('su', ['web', '-c', c]); // ${FLAW}`,
      `execFile('find', ['.', '-exec', 'sh', '-c', c, ';']); // ${FLAW}`,
      `execFile('our-jail', ['--quiet', 'bash', '-c', c]); // ${FLAW}`,
      `execFile(process.env.SHELL, ['-c', c]); // ${FLAW}`,
      `execFile('C:\\\\Windows\\\\cmd.exe', ['/c', 'dir', c]); // ${FLAW}`,
      `execFile('nice', [c]); // ${FLAW}`,
      `execFile('node', ['--eval=' + c]); // ${FLAW}`,
      `const words = []; if (req.query.root) words.push('sudo'); words.push('sh', '-c', c); spawn('nice', words); // ${FLAW}`,
      `spawn('ls', [c], { shell: true }); // ${FLAW}`,
      `spawn('ls ' + c, { shell: true }); // ${FLAW}`,
      `spawn('sudo', ['sh', '-c', 'ls /tmp']); // cleared`,
      `spawn('sudo', ['sh', '-c', 'sleep ' + parseInt(c)]); // cleared`,
    ),
  }));

test('a program that opens its operand lets input out of a fixed folder', () =>
  expectMarked({
    'app.js': handlers(
      `execFile('cat', ['/srv/' + c]); // flaw: path-traversal`,
      `execFile('sudo', ['rm', '--', require('path').join('/srv', c)]); // flaw: path-traversal`,
      `execFile('cat', ['/srv/' + require('path').basename(c)]); // cleared`,
      `execFile('rm', ['/srv/' + Number(c)]); // cleared`,
      `execFile('echo', ['/srv/' + c]); // cleared`,
    ),
    'a.php': `<?php
exec('cat /srv/' . escapeshellarg($_GET['c'])); // flaw: path-traversal
exec('cat ' . escapeshellarg('/srv/' . $_GET['c'])); // flaw: path-traversal
exec('cat /srv/' . escapeshellarg(basename($_GET['c']))); // cleared`,
  }));

test('input as an argument of a fixed program is no finding, and is cleared only where it can be nothing but data', async () => {
  const { verdicts } = await expectMarked({
    'app.js': handlers(
      `execFile('git', ['log', c]); // undecided`,
      `execFile('ls', [c]); // undecided`,
      `execFile('sh', ['-c', 'ls "$1"', 'sh', c]); // undecided`,
      `execFile('python3', ['tool.py', c]); // undecided`,
      `execFile('sudo', ['-u', c, 'id']); // undecided`,
      `execFile('docker', ['exec', c, 'id']); // undecided`,
      `execFile('./deploy', ['--', c]); // undecided`,
      `execFile('id', [], { env: req.query }); // undecided`,
      `execFile('ls', ['-l', '--', c]); // cleared`,
      `execFile('ls', ['./' + c]); // cleared`,
      `execFile('git', ['log', '-n', String(Number(c))]); // cleared`,
      `if (['main', 'next'].includes(c)) execFile('git', ['log', c]); // cleared`,
      `execFile('id', [], { env: { NAME: c } }); // cleared`,
    ),
  });
  expect(verdicts[0]).toMatchObject({
    cause: 'weak_defence',
    reason: expect.stringMatching(/git may take for an option/),
  });
  expect(verdicts[8].reason).toMatch(/^parameterised/);
});

test('quoting for a shell counts only where a shell reads the word', () =>
  expectMarked({
    'app.py': `${FLASK}
@app.get('/')
def index():
    c = request.args['c']
    subprocess.run(['sudo', 'sh', '-c', 'echo ' + shlex.quote(c)])  # cleared
    subprocess.run(['python3', '-c', 'print(' + shlex.quote(c) + ')'])  # undecided
    subprocess.run(['git', 'clone', shlex.quote(c)])  # undecided
    subprocess.run(['bash', '--version'])  # cleared
    os.execv('/bin/sh', ['job', '-c', c])  # ${FLAW}
    os.spawnlp(os.P_WAIT, 'sh', 'job', '-c', c)  # ${FLAW}
    asyncio.create_subprocess_exec('timeout', '5', 'sh', '-c', c)  # ${FLAW}
    subprocess.run(['sh', '-c'] + [c])  # ${FLAW}
    subprocess.run(c.split())  # ${FLAW}
    subprocess.run(['ls'], executable=c)  # ${FLAW}`,
  }));

test("a shell's standard input is a script", () =>
  expectMarked({
    'app.js': handlers(
      `spawn('sh').stdin.write(c); // ${FLAW}`,
      `const child = spawn('ssh', ['host']); child.stdin.end(c); // ${FLAW}`,
      `spawnSync('bash', ['-s'], { input: c }); // ${FLAW}`,
      `execSync('python3 -', { input: c }); // ${FLAW}`,
      `spawn('sh').stdout.on('data', (text) => console.log(text, c)); // undecided`,
      `spawn('sqlite3').stdin.write(c); // undecided`,
      `spawn('wc', ['-l']).stdin.write(c); // cleared`,
    ),
    'app.py': `${FLASK}
@app.get('/')
def index():
    c = request.args['c']
    subprocess.run(['sh'], input=c)  # ${FLAW}
    subprocess.run('sudo bash', shell=True, input=c)  # ${FLAW}
    shell = subprocess.Popen(['bash'], stdin=subprocess.PIPE)  # ${FLAW}
    shell.communicate(c.encode())
    os.popen('sh', 'w').write(c)  # ${FLAW}`,
    'index.php': `<?php
$shell = popen('sh', 'w'); // ${FLAW}
fwrite($shell, $_GET['c']);
proc_open(['bash'], [['pipe', 'r']], $pipes); // ${FLAW}
fwrite($pipes[0], $_GET['c']);
proc_open(['env', 'sh', '-c', $_GET['c']], [], $none); // ${FLAW}
proc_open(['git', 'show', $_GET['c']], [], $none); // undecided
proc_open('echo ' . escapeshellarg($_GET['c']), [], $none); // cleared`,
    'app.rb': `require 'sinatra'
get '/' do
  Open3.capture2('sh', stdin_data: params[:c]) # ${FLAW}
  Open3.popen3('bash') { |input, _output| input.puts(params[:c]) } # ${FLAW}
  IO.popen('sh', 'w') { |pipe| pipe.write(params[:c]) } # ${FLAW}
  system({ 'LANG' => 'C' }, "ls #{params[:c]}") # ${FLAW}
  system('sudo', 'sh', '-c', params[:c], chdir: '/tmp') # ${FLAW}
  IO.popen(['sh', '-c', params[:c]]) # ${FLAW}
  system('git', 'log', params[:c]) # undecided
  system({ 'NAME' => params[:c] }, 'id') # cleared
end`,
  }));

test('arguments that are added later count', () =>
  expectMarked({
    'Jobs.java': `import java.io.*; import java.util.*; import org.apache.commons.exec.*; import org.springframework.web.bind.annotation.*;
@RestController class Jobs {
  @GetMapping("/a") void a(@RequestParam String c) throws Exception {
    ProcessBuilder one = new ProcessBuilder("sh", "-c"); // ${FLAW}
    one.command().add(c);
    one.start();
    List<String> words = new ArrayList<>(List.of("env"));
    ProcessBuilder two = new ProcessBuilder(words); // ${FLAW}
    words.add(c);
    two.start();
    new ProcessBuilder(new ArrayList<>() {{ add("sh"); add("-c"); add(c); }}).start(); // ${FLAW}
    Process shell = Runtime.getRuntime().exec("bash"); // ${FLAW}
    new PrintWriter(new OutputStreamWriter(shell.getOutputStream())).println(c);
    ProcessBuilder three = new ProcessBuilder();
    three.command("sh"); // ${FLAW}
    three.start().getOutputStream().write(c.getBytes());
    CommandLine line = new CommandLine("sh").addArgument("-c");
    line.addArgument(c, false); // ${FLAW}
    ProcessBuilder four = new ProcessBuilder("git", "log"); // undecided
    four.command().add(c);
    four.start();
    new ProcessBuilder("git", "log").start(); // cleared
  }
}`,
    'main.go': `package main
import ("io"; "net/http"; "os/exec"; "strings")
func main() {
	http.HandleFunc("/a", func(w http.ResponseWriter, r *http.Request) {
		c := r.FormValue("c")
		one := exec.Command("sh", "-c") // ${FLAW}
		one.Args = append(one.Args, c)
		one.Run()
		two := exec.CommandContext(r.Context(), "bash") // ${FLAW}
		two.Stdin = strings.NewReader(c)
		two.Run()
		three := exec.Command("sudo", "sh") // ${FLAW}
		pipe, _ := three.StdinPipe()
		io.WriteString(pipe, c)
		four := &exec.Cmd{Path: "/bin/sh", Args: []string{"job", "-c", c}}
		four.Run() // ${FLAW}
		five := exec.Command("git", "log", c) // undecided
		five.Run()
		exec.Command("git", "log").Run() // cleared
	})
}`,
    'main.rs': `use actix_web::{get, web}; use std::io::Write; use std::process::{Command, Stdio};
#[get("/{c}")]
async fn run(c: web::Path<String>) -> String {
    let mut one = Command::new("sudo");
    one.args(["sh", "-c"]);
    one.arg(c.as_str()); // ${FLAW}
    let mut two = Command::new("sh").stdin(Stdio::piped()).spawn().unwrap(); // ${FLAW}
    two.stdin.as_mut().unwrap().write_all(c.as_bytes());
    let mut three = Command::new("git");
    three.arg(c.as_str()); // undecided
    Command::new("git").arg("log").output(); // cleared
    String::new()
}`,
    'Jobs.cs': `using System.Diagnostics; using Microsoft.AspNetCore.Mvc;
public class JobsController : Controller {
  [HttpGet("/a")] public void A(string c) {
    var one = new ProcessStartInfo("sh");
    one.ArgumentList.Add("-c");
    one.ArgumentList.Add(c); // ${FLAW}
    var two = new ProcessStartInfo { FileName = "bash", ArgumentList = { "-c", c } }; // ${FLAW}
    var three = new Process();
    three.StartInfo.FileName = "sh"; // ${FLAW}
    three.Start();
    three.StandardInput.WriteLine(c);
    Process.Start("env", new[] { "sh", "-c", c }); // ${FLAW}
    Process.Start("git", "log " + c); // ${FLAW}
    Process.Start("git", new[] { "log", c }); // undecided
    Process.Start("git", "log"); // cleared
  }
}`,
  }));

test('a shell that start-up leaves running is judged by what handlers write to it', async () => {
  const { flaws } = await analyse({
    'app.js': `${EXPRESS}\nconst shell = spawn('bash');\napp.get('/', (req) => shell.stdin.write(req.query.c));`,
  });
  expect(flaws.filter(({ cwe }) => cwe === 78).map(({ line }) => line)).toEqual([2]);
});

test('C#: the call that starts a prepared command is not cleared as a constant', async () => {
  const { verdicts, notSinks } = await analyse({
    'Jobs.cs': `using System.Diagnostics; using Microsoft.AspNetCore.Mvc;
public class JobsController : Controller { [HttpGet("/a")] public void A(string c) {
  var info = new ProcessStartInfo { FileName = c };
  Process.Start(info);
  Process.Start("ls"); } }`,
  });
  const listed = verdicts.filter(({ id }) => !notSinks.includes(id));
  expect(listed.map(({ line, verdict }) => `${line} ${verdict}`)).toEqual(['3 reached', '5 cleared']);
});
