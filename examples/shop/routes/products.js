const { Router } = require('express');
const catalogue = require('../data/catalogue');
const images = require('../lib/images');

const router = Router();

router.get('/search', async (req, res) => {
  const term = req.query.q;
  res.json(await catalogue.search(term));
});

router.get('/:id', async (req, res) => {
  res.json(await catalogue.byId(req.params.id));
});

router.post('/:id/thumbnail', async (req, res) => {
  const { geometry } = req.body;
  await images.thumbnail(Number(req.params.id), geometry);
  res.sendStatus(204);
});

router.post('/:id/preview', async (req, res) => {
  await images.preview(Number(req.params.id), Number(req.body.width));
  res.sendStatus(204);
});

module.exports = router;
