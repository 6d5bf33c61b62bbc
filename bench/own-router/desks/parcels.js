const { exec } = require('node:child_process');
const { readFile } = require('node:fs/promises');
const { Pool } = require('pg');

const pool = new Pool();

async function track(slip) {
  return (await pool.query('SELECT state FROM parcels WHERE code = $1', [slip.fields.code])).rows;
}

async function search(slip) {
  return (await pool.query(`SELECT code, state FROM parcels WHERE town = '${slip.fields.town}'`)).rows;
}

function label(slip) {
  return readFile(`labels/${slip.fields.name}`, 'utf8');
}

function print(slip) {
  exec(`lp -n ${Number(slip.fields.copies)} -d ${slip.fields.printer} labels/latest.pdf`);
}

module.exports = { track, search, label, print };
