-- Background work stops for good, so that the date changes nothing.
ALTER SYSTEM SET aq_tm_processes = 0;
ALTER SYSTEM SET job_queue_processes = 0;
EXEC dbms_aqadm.disable_propagation_schedule('topics', 'self')

-- What is left waiting for it, and changes to what is in Badger's tables.
BEGIN
  q.put('states', 'delayed', dbms_aq.message_properties_t(delay => 60, expiration => 60));
  q.put('bells', 'dong', dbms_aq.message_properties_t(correlation => 'unheard'));
  UPDATE parent SET name = 'logged' WHERE id = 2;
  dbms_output.put_line(q.take('echoes'));
  INSERT INTO heard VALUES ('journal');
  COMMIT;
END;
/
