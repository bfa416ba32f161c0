# It leaves a child that has ended, and that nobody has waited for.
sleep 0 &
exec sleep 0.3
