const { Pool } = require('pg');

const pool = new Pool({ connectionString: process.env.DATABASE_URL });

async function search(term) {
  const sql = `SELECT id, name, price FROM products WHERE name LIKE '%${term}%'`;
  const { rows } = await pool.query(sql);
  return rows;
}

async function byId(id) {
  const { rows } = await pool.query('SELECT id, name, price FROM products WHERE id = $1', [id]);
  return rows[0];
}

module.exports = { search, byId };
