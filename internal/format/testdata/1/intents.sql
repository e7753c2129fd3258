-- One commit that is too large for Badger, and that retires a prefix.
DECLARE
  text CLOB := repeated('intents', 900);
BEGIN
  dbms_aqadm.drop_queue_table('dropped_last_qt', force => TRUE, auto_commit => FALSE);
  INSERT INTO long_values SELECT 1 + LEVEL, text FROM dual CONNECT BY LEVEL <= 3;
  INSERT INTO heard VALUES ('intents');
  COMMIT;
END;
/
