const express = require('express');
const help = require('./routes/help');
const products = require('./routes/products');

const app = express();
app.use(express.json());
app.use('/api/products', products);
app.use('/help', help);

app.listen(3000, '127.0.0.1');
