const { execFileSync, execSync } = require('node:child_process');

function thumbnail(id, geometry) {
  execSync(`convert photos/${id}.png -resize ${geometry} thumbnails/${id}.png`);
}

function preview(id, width) {
  execFileSync('convert', [`photos/${id}.png`, '-resize', `${width}x`, `previews/${id}.png`]);
}

module.exports = { thumbnail, preview };
