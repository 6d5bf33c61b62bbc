// Drivers escape text only on a connection. These servers are empty, and listen on sockets in a folder of their own alone.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const NOBODY = 65534;
const START_SECONDS = 120;

/** Calls `use` with `TRIAL_MYSQL`, the socket of a MariaDB, and `TRIAL_POSTGRES`, the connection string of a PostgreSQL. */
export async function withDatabases(use) {
  const folder = mkdtempSync(join(tmpdir(), 'probative-trial-'));
  // Neither server runs as root.
  const options = { cwd: folder, stdio: 'ignore', ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }) };
  const [mysql, postgres, socket] = ['mysql', 'postgres', 'mysql.sock'].map((name) => join(folder, name));
  mkdirSync(mysql);
  if (options.uid) for (const path of [folder, mysql]) chownSync(path, NOBODY, NOBODY);
  const programs = execFileSync('pg_config', ['--bindir']).toString().trim();
  execFileSync(join(programs, 'initdb'), ['--no-sync', '-U', 'trial', '-A', 'trust', '-E', 'UTF8', postgres], options);
  const mysqlFlags = [
    '--no-defaults',
    '--skip-networking',
    '--skip-grant-tables',
    '--skip-innodb',
    '--default-storage-engine=MyISAM',
  ];
  const servers = [
    spawn('mariadbd', [...mysqlFlags, `--datadir=${mysql}`, `--socket=${socket}`], options),
    spawn(join(programs, 'postgres'), ['-D', postgres, '-k', folder, '-p', '5432', '-h', ''], options),
  ];
  const exits = servers.map((server) => once(server, 'exit'));
  try {
    for (let waited = 0; !existsSync(socket); waited++) {
      if (waited === START_SECONDS || servers[0].exitCode !== null) throw new Error('mariadbd did not start.');
      await sleep(1000);
    }
    execFileSync(
      'sh',
      [
        '-c',
        `for n in $(seq ${START_SECONDS}); do "$0" -h "$1" -p 5432 && exit; sleep 1; done; exit 1`,
        join(programs, 'pg_isready'),
        folder,
      ],
      options,
    );
    return use({ TRIAL_MYSQL: socket, TRIAL_POSTGRES: `host=${folder} port=5432 user=trial dbname=postgres` });
  } finally {
    for (const server of servers) server.kill();
    await Promise.all(exits);
    rmSync(folder, { recursive: true });
  }
}
