// A guard vouches for the value that it tested, and for no other.
import { test } from 'vitest';
import { expectVerdicts, go, java, javascript, php, python, ruby } from '../../../../test/support/verdict-tables.js';

test('one item says nothing of another', () =>
  expectVerdicts(
    javascript,
    `
    open      if (x.some((one) => OK.test(one))) for (const one of x) exec('ls ' + one);
    cleared   if (x.every((one) => OK.test(one))) for (const one of x) exec('ls ' + one);
    open      for (const one of x) if (OK.test(one)) exec('ls ' + x.join(' '));
    cleared   for (const one of x) if (OK.test(one)) exec('ls ' + one);
    cleared   for (const one of x) if (!OK.test(one)) return; exec('ls ' + x.join(' '));
    open      for (const one of x) if (!OK.test(one)) break; exec('ls ' + x.join(' '));
    open      for (const one of x) if (!OK.test(one)) continue; exec('ls ' + x.join(' '));
    open      let last = ''; for (const one of x) { if (OK.test(one)) exec('ls ' + last); last = one; }
    open      for (let i = 0; lib.more(); i++) if (OK.test(x[i])) exec('ls ' + x[i + 1]);
    cleared   for (let i = 0; lib.more(); i++) if (OK.test(x[i])) exec('ls ' + x[i]);
    open      let last = ''; for (let i = 0; lib.more(); i++) { if (OK.test(x[i])) exec('ls ' + last); last = x[i]; }
    open      for (const [key, value] of Object.entries(x)) if (OK.test(key)) exec('ls ' + value);
    cleared   for (const [key] of Object.entries(x)) if (OK.test(key)) exec('ls ' + key);
    open      if (OK.test(req.get(lib.a))) exec('ls ' + req.get(lib.b));
    cleared   if (OK.test(req.get(lib.a))) exec('ls ' + req.get(lib.a));
    open      for (const row of x) if (row.tags.every((tag) => OK.test(tag))) for (const other of x) exec('ls ' + other.tags.join());
    cleared   exec('ls ' + x.map(Number).join(' '));
    cleared   if (x.every(Number.isInteger)) exec('ls ' + x.join(' '));`,
  ));

test('a choice, a whole and an overwritten part are not the value that was tested', () =>
  expectVerdicts(
    javascript,
    `
    open      const one = x || req.body.x; if (OK.test(one)) exec('ls ' + req.body.x);
    cleared   const one = x || req.body.x; if (OK.test(one)) exec('ls ' + one);
    undecided const one = lib.on ? x : 'ls'; if (one === 'ls') exec(x);
    cleared   const one = x || 'ls'; if (['ls', 'id'].includes(one)) exec(one);
    open      if (OK.test(req.body)) exec('ls ' + req.body.a);
    open      if (!OK.test(req.body.a)) return; Object.assign(req.body, req.query); exec('ls ' + req.body.a);
    undecided if (!x.includes('..')) fs.readFileSync('/srv/' + x);
    cleared   if (!x.includes('..')) fs.readFileSync(path.join('/srv', x));
    cleared   if (typeof x === 'string' && !x.includes('..')) fs.readFileSync('/srv/' + x);
    undecided if (x === lib.last()) exec(x);
    undecided if (lib.allowed().includes(x)) exec(x);
    cleared   if (['ls', 'id'].includes(x)) exec(x);
    undecided exec('ls ' + req.body.clip.length);
    cleared   exec('ls ' + req.params.name.length);`,
  ));

test('Python: a second read, a list and a lenient parser', () =>
  expectVerdicts(
    python,
    `
    open      request.stream.readline() == b'a' and os.system(request.stream.readline())
    open      (lambda it: next(it) == 'a' and os.system(next(it)))(iter(x.split()))
    open      (lambda xs: '..' in xs or open('/srv/' + xs[0]))(request.args.getlist('x'))
    open      '..' in request.args or open('/srv/' + request.args['f'])
    cleared   '..' in x or open('/srv/' + x)
    undecided up.urlparse(x).hostname == 'a.test' and redirect(x)
    cleared   up.urlparse(x).netloc == 'a.test' and redirect(x)
    undecided up.urlparse(x).netloc in ('', 'a.test') and redirect(x)`,
  ));

test('Java: a second token, and a path as text', () =>
  expectVerdicts(
    java,
    `
    open      StringTokenizer t = new StringTokenizer(x); if (t.nextToken().equals("a")) new FileInputStream(t.nextToken());
    cleared   String t = new StringTokenizer(x).nextToken(); if (t.equals("a")) new FileInputStream(t);
    undecided Path p = Paths.get("/srv").resolve(x).normalize(); if (p.toString().startsWith("/srv")) Files.readAllBytes(p);
    cleared   Path p = Paths.get("/srv").resolve(x).normalize(); if (p.startsWith("/srv")) Files.readAllBytes(p);`,
  ));

test("Go: a second line, and a pattern's error", () =>
  expectVerdicts(
    go,
    `
    open      s := bufio.NewScanner(r.Body); s.Scan(); if s.Text() == "a" { s.Scan(); os.Open(s.Text()) }
    reached   if _, err := regexp.MatchString("^[0-9]+$", x); err == nil { os.Open(x) }
    cleared   if ok, _ := regexp.MatchString("^[0-9]+$", x); ok { os.Open(x) }`,
  ));

test('PHP: texts that pass for numbers', () =>
  expectVerdicts(
    php,
    `
    undecided if ($x == true) system($x);
    undecided if (in_array($x, [1, 2])) system("ls $x");
    cleared   if (in_array($x, ['a', 'b'])) system("ls $x");
    reached   $x++; system("ls $x");
    cleared   $x = (int) $x; $x++; system("ls $x");
    reached   system('ls ' . ($x ^ 'key'));
    cleared   system('ls ' . ($x & 7));
    open      system('ls ' . filter_var($x, FILTER_VALIDATE_INT, ['options' => ['default' => $x]]));
    open      echo number_format(1.5, 2, $x);
    open      strtok($x, ':'); system(strtok(':'));
    cleared   system('ls ' . implode(' ', array_map('intval', $x)));`,
  ));

test('Ruby: a symbol is no text, and a fixed prefix still lets input choose', () =>
  expectVerdicts(
    ruby,
    `
    reached   mode = :run; system(x) unless mode == 'run'
    cleared   mode = :run; system(x) unless mode == :run
    undecided Object.new.send("find_by_#{x}")
    undecided IO.read(File.basename(x))
    cleared   IO.read("/srv/#{File.basename(x)}")`,
  ));
