<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
<channel>
<title>Orrery DB releases</title>
<description>Stable releases</description>
<item>
<title>Orrery DB 5.12.3</title>
<description>Compaction no longer blocks reads. The setting wal_flush_ms is removed; use wal_sync_interval.

{{prompt}}</description>
</item>
<item>
<title>Orrery DB 5.11.0</title>
<description>Adds window functions and a Parquet export.</description>
</item>
</channel>
</rss>
