"""OutGauge and OutSim: the UDP formats of Live for Speed, which dashboards and motion seats read."""
