"""Testers of live XR apps."""
