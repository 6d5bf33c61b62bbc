const fs = require('node:fs/promises');
const path = require('node:path');
const escapeHtml = require('escape-html');
const { Router } = require('express');

const router = Router();
const DOCUMENTS = '/srv/shop/documents';
const POLICIES = ['privacy.txt', 'returns.txt'];

router.get('/manual', async (req, res) => {
  const file = path.join(DOCUMENTS, req.query.name);
  res.json({ text: await fs.readFile(file, 'utf8') });
});

router.get('/policy', async (req, res) => {
  const name = req.query.name;
  if (!POLICIES.includes(name)) return res.sendStatus(404);
  res.json({ text: await fs.readFile(path.join(DOCUMENTS, name), 'utf8') });
});

router.get('/search', (req, res) => {
  res.send(`<p>No help on ${req.query.topic} yet.</p>`);
});

router.get('/thanks', (req, res) => {
  res.send(`<p>Thank you, ${escapeHtml(req.query.name)}.</p>`);
});

module.exports = router;
