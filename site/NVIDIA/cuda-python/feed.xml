<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>https://github.com/NVIDIA/cuda-python</id>
<title>NVIDIA/cuda-python: pull requests and issues</title>
<updated>2026-10-16T00:00:00Z</updated>
<link rel="self" href="feed.xml"/>
<link href="index.html"/>
<generator>pullbook</generator>
<entry><id>https://github.com/NVIDIA/cuda-python/pull/3125</id><title>Probably closed: ci: probe fabric handle support on GPU runners (temporary, do not merge) (#3125)</title><updated>2026-10-16T00:00:00Z</updated><author><name>Andy-Jost</name></author><link href="pull/3125.html"/><category term="CI/CD"/><category term="P2"/><category term="test"/></entry>
<entry><id>https://github.com/NVIDIA/cuda-python/pull/2733</id><title>Merged: fix(ci): use numba-cuda-mlir wheel-only skips (#2733)</title><updated>2026-08-31T00:00:00Z</updated><author><name>rwgk</name></author><link href="pull/2733.html"/><category term="bug"/><category term="CI/CD"/><category term="P0"/></entry>
<entry><id>https://github.com/NVIDIA/cuda-python/pull/1511</id><title>Merged: Backport nvFatbin Bindings to 12.9.x (#1511)</title><updated>2026-01-16T00:00:00Z</updated><author><name>isVoid</name></author><link href="pull/1511.html"/><category term="cuda.bindings"/><category term="feature"/><category term="P0"/></entry>
<entry><id>https://github.com/NVIDIA/cuda-python/pull/381</id><title>Merged: Fix backport CI (#381)</title><updated>2025-01-12T00:00:00Z</updated><author><name>leofang</name></author><link href="pull/381.html"/><category term="bug"/><category term="CI/CD"/><category term="P0"/></entry>
<entry><id>https://github.com/NVIDIA/cuda-python/pull/289</id><title>Merged: Add GPU runner for linux-aarch64 (#289)</title><updated>2024-12-13T00:00:00Z</updated><author><name>leofang</name></author><link href="pull/289.html"/><category term="CI/CD"/><category term="P0"/></entry>
</feed>
