import { describe, it } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

function script(body: string): Record<string, string> {
  return { 'page.php': `<?php\n$input = $_GET['q'];\n${body}` };
}

describe("PHP's sinks", () => {
  it('reports commands and code', () =>
    expectMarked(
      script(`SYSTEM('ping ' . $input); // flaw: command-injection
      $out = \`ls $input\`; // flaw: command-injection
      exec('ping ' . escapeshellarg($input)); // cleared
      eval("return $input;"); // flaw: code-injection
      eval('return ' . (int) $input . ';'); // cleared
      $input(); // flaw: code-injection
      call_user_func('trim', $input);`),
    ));

  it('reports SQL text, and escaped input that stands outside quotes', () =>
    expectMarked(
      script(`$pdo = new PDO('sqlite:a');
      $pdo->query("SELECT * FROM t WHERE a = '$input'"); // flaw: sql-injection
      $pdo->prepare('SELECT * FROM t WHERE a = ?')->execute([$input]); // cleared
      $pdo->query('SELECT * FROM t WHERE a = ' . $pdo->quote($input)); // cleared
      $escaped = mysqli_real_escape_string($link, $input);
      mysqli_query($link, "SELECT * FROM t WHERE a = '$escaped' AND b LIKE '%$escaped%'"); // cleared
      mysqli_query($link, "SELECT * FROM t WHERE a = 'b' AND id = $escaped"); // flaw: sql-injection
      mysqli_query($link, sprintf('SELECT * FROM t WHERE id = %d', $input)); // cleared
      $conn->query('SELECT ' . htmlspecialchars($input)); // flaw: sql-injection`),
    ));

  it('reports output unless it is escaped or declared to be data', () =>
    expectMarked(
      script(`echo "<b>$input</b>"; // flaw: cross-site-scripting
      echo htmlspecialchars($input), intval($input); // cleared
      echo html_entity_decode(htmlspecialchars($input)); // flaw: cross-site-scripting
      ?><a href="<?= $_SERVER['PHP_SELF'] /* flaw: cross-site-scripting */ ?>"><?php
      echo $_SERVER['HTTP_USER_AGENT']; // flaw: cross-site-scripting
      echo $_SERVER['REMOTE_ADDR'];
      $row = mysqli_fetch_assoc($result);
      print $row['name']; // flaw: cross-site-scripting
      header('Content-Type: application/json');
      echo $input;`),
    ));

  it('reports paths, requests and redirects', () =>
    expectMarked(
      script(`include "pages/$input.php"; // flaw: path-traversal
      readfile('files/' . basename($input)); // cleared
      move_uploaded_file($_FILES['a']['tmp_name'], 'up/' . $_FILES['a']['name']); // flaw: path-traversal
      unlink($_FILES['a']['tmp_name']); // cleared
      curl_setopt($curl, CURLOPT_URL, $input); // flaw: server-side-request-forgery
      curl_setopt($curl, CURLOPT_POSTFIELDS, $input);
      file_get_contents("http://$input/status"); // flaw: server-side-request-forgery
      file_get_contents("https://example.com/?q=$input"); // cleared
      header("Location: $input"); // flaw: open-redirect
      header('Location: /search.php?q=' . $input); // cleared`),
    ));

  it('reports parsers, directories, filters, templates and patterns', () =>
    expectMarked(
      script(`unserialize($_COOKIE['a']); // flaw: unsafe-deserialization
      unserialize($input, ['allowed_classes' => false]);
      $document = new DOMDocument();
      $document->loadXML(file_get_contents('php://input'), LIBXML_NONET | LIBXML_NOENT); // flaw: xml-external-entities
      $document->loadXML($input);
      (new DOMXPath($document))->query("//a[@b='$input']"); // flaw: xpath-injection
      (new DOMXPath($document))->query('//a'); // cleared
      ldap_search($ldap, 'dc=a', "(uid=$input)"); // flaw: ldap-injection
      ldap_search($ldap, 'dc=a', '(uid=' . ldap_escape($input) . ')'); // cleared
      $collection->findOne(['name' => $input]); // flaw: nosql-injection
      $collection->findOne(['name' => (string) $input]);
      $twig = new \\Twig\\Environment($loader);
      $twig->createTemplate("Hello $input"); // flaw: template-injection
      $twig->createTemplate('Hello {{ name }}'); // cleared
      preg_match("/$input/", 'a'); // flaw: regex-injection
      preg_match('/' . preg_quote($input) . '/', 'a'); // cleared`),
    ));
});

describe("PHP's guards", () => {
  it.each([
    "if (!in_array($input, ['a', 'b'], true)) die();",
    "$allowed = ['a' => 1]; if (!isset($allowed[$input])) exit;",
    "if (preg_match('/^[a-z]+$/', $input) !== 1) return;",
    'if (!is_numeric($input)) throw new Exception();',
    'if (filter_var($input, FILTER_VALIDATE_IP) === false) exit;',
    "$input = preg_replace('/[^a-z0-9]/i', '', $input);",
    "$input = match ($input) { 'a', 'b' => $input, default => 'a' };",
    'function valid($text) { return ctype_alnum($text); } valid($input) or die();',
    "$parts = explode('.', $input); if (!is_numeric($parts[0]) || !is_numeric($parts[1])) exit; $input = $parts[0] . '.' . $parts[1];",
  ])('believes %s', (guard) =>
    expectMarked(script(`system($input); // flaw: command-injection\n${guard}\nsystem("ls $input"); // cleared`)),
  );

  it.each([
    "if (!preg_match('/[a-z]+/', $input)) exit;",
    "if (!preg_match('/^[a-z]+$/m', $input)) exit;",
    "if (preg_match('/rm|curl/', $input)) exit;",
    "$input = str_replace(';', '', $input);",
    'if (!isset($input) || empty($input)) exit;',
  ])('does not believe %s', (guard) => expectMarked(script(`${guard}\nsystem($input); // flaw: command-injection`)));

  it('believes a prefix test on a resolved path', () =>
    expectMarked(
      script(`$path = realpath("/srv/$input");
      if ($path === false || strpos($path, '/srv/') !== 0) exit;
      readfile($path); // cleared`),
    ));
});
